from .built_in_calls import built_in as built_in
from .loading import (
    discard_strategies as discard_strategies,
    load_policy as load_policy,
    parameters_of as parameters_of,
    save_policy as save_policy,
    with_settings as with_settings,
)
from .policy import Policy as Policy
from .trust import trusting as trusting
