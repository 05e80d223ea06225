from .asking.answer import Answer as Answer, Difference as Difference
from .asking.ask import ask as ask
from .charts.style import style as style
from .coaching.advice import Advice as Advice
from .coaching.advise import advise as advise
from .coaching.review import review as review
from .coaching.review_page import ReviewPage as ReviewPage, write_review as write_review
from .coaching.review_rows import DealReview as DealReview
from .comparing.agents import AgentComparison as AgentComparison, compare_agent as compare_agent
from .comparing.compare import compare as compare
from .comparing.comparison import Comparison as Comparison
from .discovering.discover import discover as discover
from .discovering.result import Discovery as Discovery
from .document.helpers import chart_helpers as chart_helpers
from .document.result import Result as Result, to_json as to_json
from .kinds import record_in as record_in
from .listing.deals import replay as replay, score as score
from .listing.folders import ListedFolder as ListedFolder, Listing as Listing, runs as runs
from .listing.policies import (
    new_policy as new_policy,
    policies as policies,
    policy_view as policy_view,
    try_policy as try_policy,
)
from .listing.rules import rules as rules
from .report.summary import RunSummary as RunSummary
from .reporting import (
    Report as Report,
    chart as chart,
    open_result as open_result,
    report_on as report_on,
    table as table,
    write_report as write_report,
)
from .resuming import resume as resume
from .sitting.live import Sitting as Sitting
from .sitting.play import play as play, resume_play as resume_play
from .stats.intervals import Estimate as Estimate
from .stats.spread import estimate as estimate
from .sweeping.result import Sweep as Sweep
from .sweeping.sweep import sweep as sweep
from .tables.numbers import with_interval as with_interval
from .tables.summary import summary as summary
from .training.result import Training as Training
from .training.train import resume_training as resume_training, train as train
from .tuning.result import Tuning as Tuning
from .tuning.tune import resume_tuning as resume_tuning, tune as tune
