"""The checks. A new one is one file with a `Check`, and one line below."""

from checks.plan import Plan
from checks.properties.agreement import Agreement
from checks.properties.certified import certified
from checks.properties.check import Check
from checks.properties.learns import Learns
from checks.properties.long_horizons import LongHorizons
from checks.properties.no_exception import NoException
from checks.properties.own_reference import OwnReference
from checks.properties.rate import Rate
from checks.properties.regret import Regret
from checks.properties.repeatability import NoTrace, SameSeed
from checks.properties.responds import Responds
from checks.properties.resumes import Resumes
from checks.properties.valid_plays import ValidPlays


def invariants() -> list[Check]:
    return [ValidPlays(), NoException(), Responds(), LongHorizons(), SameSeed(), NoTrace()]


def checks_for(plan: Plan) -> list[Check]:
    every = [
        *invariants(),
        Agreement(),
        OwnReference(),
        *certified(plan),
        Resumes(),
        Learns(),
        Regret(),
        Rate(),
    ]
    return [check for check in every if check.applies(plan)]
