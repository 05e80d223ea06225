from . import env as env
from .errors import InputError as InputError, PolicyError as PolicyError, SimkitError as SimkitError
from .judging.match_equity import MatchEquity as MatchEquity, match_equity as match_equity
from .notation.logs.checking import Verdict as Verdict, check_deal as check_deal
from .notation.logs.transcript import transcript_of as transcript_of
from .rules.rule_sheet import rules_toml as rules_toml
from .rules.ruleset import Rules as Rules, load_rules as load_rules, parse_totals as parse_totals
from .runs.playing.policy_checks import check_policy as check_policy
from .runs.playing.resuming import resume as resume
from .runs.playing.runner import run as run
from .runs.reading.folder import Run as Run, open_run as open_run
from .runs.reading.replaying import replay as replay
from .version import __version__ as __version__
