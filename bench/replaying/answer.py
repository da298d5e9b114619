"""What a replay comes to, in words and in the lines that deploy it."""

import math

from bench.replaying.recommending import FEWEST_ROUNDS, LEVEL, Margin
from bench.replaying.replay import Replay
from bench.replaying.standing import Measure, Standing
from impl import LEARNERS
from impl.tables.sheet import listed

SHOWN_FORECASTS = 20


def number(value: float, digits: int = 4, sign: str = "") -> str:
    """With no exponent, over the range that people read."""
    if value == 0 or not 1e-5 <= abs(value) < 1e15:
        return f"{value + 0.0:{sign * (value != 0)}.{digits}g}"
    return f"{value:{sign},.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def percent(share: float) -> str:
    """Never rounded up to the whole."""
    if 0.995 <= share < 1:
        return f"{math.floor(share * 1e4) / 100:g}%"
    return f"{number(100 * share, 2)}%"


def measured(replay: Replay, standing: Standing) -> float:
    return float(Measure.of(replay.table)(standing.score, replay.told.T))


def interval(margin: Margin) -> str:
    if margin.low is None or margin.high is None:
        return "no interval"
    return f"{number(margin.low, 3)} to {number(margin.high, 3)}"


def sentences(replay: Replay) -> list[str]:
    """The first is the headline."""
    verdict = replay.verdict
    if (choice := verdict.choice) is None:
        return _why_none(replay)
    lines = [f"Recommended: {choice.name}.", *_evidence(replay, choice)]
    if choice.name not in verdict.tied:
        lines.append(
            f"{', '.join(verdict.tied)} did better on prompt outcomes, but not reliably on late ones."
        )
    elif others := [name for name in verdict.tied if name != choice.name]:
        lines.append(
            f"It cannot be told apart from {', '.join(others)}, "
            "and is the simplest of those that are shown to win."
        )
    best = next(one for one in replay.standings if not one.hindsight)
    if choice.mixers and not best.mixers:
        figure = number(measured(replay, best))
        lines.append(f"{best.name} has {figure}, also without hindsight, but a Mixer cannot be that learner.")
    return lines


def _why_none(replay: Replay) -> list[str]:
    verdict, table = replay.verdict, replay.table
    if (leader := verdict.leader) is None:
        remedy = "Give --Gamma, --V and --Lambda, or name a learner that needs none of them"
        if table.survivors:
            remedy = "--missing drop looks at later rows; give --missing sit-out, or --ignore those experts"
        elif table.scale.hindsight:
            remedy = "--scale auto reads the range off later rows; give the range, as --scale LOW:HIGH"
        return ["No recommendation: every learner had hindsight.", f"{remedy}."]
    if not verdict.blocks:
        headline = f"No recommendation: under {FEWEST_ROUNDS} rounds cannot show a lead over uniform play."
    elif verdict.delayed is not None:
        return [
            "No recommendation: the gain depends on when outcomes arrive, and you have not said.",
            *_evidence(replay, leader),
            "Say when they do: --delay 0 if each is known before the next row, --delay N if N rows later, "
            "--batch-every 1d if once a day, or --batch COLUMN if when that column changes.",
        ]
    else:
        headline = "No recommendation: no learner is shown to beat uniform play."
    return [headline, *_evidence(replay, leader)]


def _evidence(replay: Replay, standing: Standing) -> list[str]:
    return [*_warning(replay, standing), *_margins(replay, standing), *_when_late(replay)]


def _warning(replay: Replay, standing: Standing) -> list[str]:
    """A learner can beat uniform play, and still be far behind one expert."""
    verdict, best = replay.verdict, replay.best_expert
    late, late_margin = verdict.delayed, verdict.delayed_over_best_expert
    if verdict.over_best_expert[standing.name].behind:
        when, beaten = "", standing
    elif late is not None and late_margin is not None and late_margin.behind:
        when, beaten = f"with outcomes {late.delay.words}, ", late.standing
    else:
        return []
    line = (
        f"Warning: {when}{best.name} alone did clearly better than {standing.name}, with "
        f"{_figure(replay, best)} against {_figure(replay, beaten)}, though it was picked in hindsight."
    )
    if replay.gradient_range is not None and standing.feedback == "full":  # it was fed the gradient
        line += " Try --no-gradient, which aims at the best expert and not at the best mix."
    return [line]


def _margins(replay: Replay, standing: Standing) -> list[str]:
    verdict, best = replay.verdict, replay.best_expert
    whose = "Its" if standing is verdict.choice else f"The strongest case is for {standing.name}, whose"
    return [
        f"{whose} {Measure.of(replay.table).name} is {_figure(replay, standing)}.",
        f"Against uniform play's {_beside(replay, replay.uniform, verdict.over_uniform[standing.name])}",
        f"Against the best expert in hindsight, {best.name}, with "
        + _beside(replay, best, verdict.over_best_expert[standing.name]),
    ]


def _when_late(replay: Replay) -> list[str]:
    late, over_best, best = (
        replay.verdict.delayed,
        replay.verdict.delayed_over_best_expert,
        replay.best_expert,
    )
    if late is None or over_best is None:
        return []
    return [
        f"Those figures take each outcome as known before the next row. With outcomes {late.delay.words} "
        f"({late.delay.flag}), it has {_figure(replay, late.standing)} against uniform play's "
        + _beside(replay, replay.uniform, late.over_uniform),
        f"With that delay, against {best.name}'s {_beside(replay, best, over_best)}",
    ]


def _figure(replay: Replay, standing: Standing) -> str:
    return number(measured(replay, standing), 4 if Measure.of(replay.table).mean else 6)


def _beside(replay: Replay, other: Standing, margin: Margin) -> str:
    reference = measured(replay, other)
    share = f", or {percent(abs(margin.value) / reference)}" if reference > 0 and margin.value else ""
    known = "" if margin.low is None else f" ({LEVEL:.0%} interval of the margin: {interval(margin)})"
    side = "better" if margin.value >= 0 else "worse"
    return f"{_figure(replay, other)}: {side} by {number(abs(margin.value), 3)}{share}{known}."


def deployment(replay: Replay) -> tuple[str, list[str]]:
    """A sentence, and three lines of Python. Names go in by `repr`, so they stay text."""
    standing, path = replay.saved or (replay.verdict.choice, None)
    if standing is None:
        return "", []
    names, series = listed(replay.table.experts, 6), replay.table.timeline.series[0].name
    if standing.mixers:
        mixer = standing.mixers[0]
        made = f"Mixer({mixer.learner!r}, loss={mixer.loss!r}"
        made += f", quantile={mixer.quantile!r}" * (mixer.quantile is not None)
        made += (
            ", gradient=False" * (not mixer.gradient) + f", scale={mixer.scale!r}" * bool(mixer.scale) + ")"
        )
        words = f"To deploy it afresh{', once for each series' * bool(series)}"
        words += " (--save-mixer FILE keeps what it has learnt):"
        if path is not None:
            made = f"Mixer.load_each({str(path)!r})[{series!r}]" if series else f"Mixer.load({str(path)!r})"
            words = f"{standing.name} is saved with what it has learnt. To deploy it:"
        return words, [
            f"from impl import Mixer; mixer = {made}",
            f"mixed = mixer.predict_one(forecasts)  # a dict of {names}",
            "mixer.learn_one(forecasts, outcome)  # whenever the outcome arrives",
        ]
    if replay.table.forecasts:
        return "A Mixer cannot be this learner. To deploy one that it can, name no learner.", []
    known = LEARNERS.get(standing.name)
    needed = known.bound.must_be_told() if known else list(replay.told.known())
    told = ", ".join(
        f"{name}={value!r}" for name, value in replay.told.known().items() if name in ("K", "T", *needed)
    )
    made = f"impl.load_factory({standing.name!r})(theory.Problem({told}), numpy.random.default_rng())"
    steps = [f"weights = learner.predict()  # of {names}", f"learner.update(losses)  # {replay.table.scale}"]
    if standing.feedback == "bandit":
        steps = [
            f"arm = learner.select()  # of {names}",
            f"learner.update(arm, loss)  # {replay.table.scale}",
        ]
    return "To deploy it:", [f"import impl, numpy, theory; learner = {made}", *steps]


def in_use(replay: Replay) -> Standing:
    """Whose forecasts to show."""
    only = replay.standings[0] if len(replay.standings) == 1 else None
    return replay.verdict.choice or only or replay.uniform


def pending_rows(replay: Replay) -> list[dict[str, object]]:
    timeline = replay.table.timeline
    labels, series = timeline.labels, timeline.series_names
    return [
        {
            "round": row + 1,
            "label": None if labels is None else labels[row],
            "series": None if series is None else series[row],
            "forecast": forecast,
        }
        for row, forecast in zip(
            timeline.waiting.tolist(), in_use(replay).account.pending.tolist(), strict=True
        )
    ]


def pending_table(replay: Replay) -> tuple[str, list[str], list[list[str]]]:
    """A title, a header and the latest rows."""
    rows, timeline = pending_rows(replay), replay.table.timeline
    header = ["series"] * (timeline.series_names is not None) + [
        "round" if timeline.labels is None else "label"
    ]
    more = f" (the last {SHOWN_FORECASTS} of {len(rows):,}; --json has all)" * (len(rows) > SHOWN_FORECASTS)
    cells = [
        [*(str(row[key]) for key in header), f"{row['forecast']:.6g}"] for row in rows[-SHOWN_FORECASTS:]
    ]
    header[-1] = timeline.clock.name if timeline.clock and timeline.clock.name else header[-1]
    return (
        f"Forecasts of {in_use(replay).name} for the rows with no outcome yet{more}",
        [*header, "forecast"],
        cells,
    )
