"""A replay as text and as JSON."""

import math
from typing import Any

from bench.replaying import answer
from bench.replaying.answer import interval, measured, number
from bench.replaying.recommending import LEVEL, Delayed, Margin
from bench.replaying.replay import ESTIMATED, Replay
from bench.replaying.standing import Measure, Standing
from impl.tables.sheet import listed
from theory.plumbing.text_tables import text_table
from theory.rendering import figure

GREEK = {"Gamma": "Γ", "V": "V", "Lambda": "Λ"}


def printable(text: str) -> str:
    """A name must not move the terminal's cursor."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _forecast_score(replay: Replay, standing: Standing) -> dict[str, float]:
    if (forecasts := replay.table.forecasts) is None:
        return {}
    mean = standing.account.mixed_loss / replay.told.T
    return {"mixed_forecast_mean_loss": mean} | ({"rmse": math.sqrt(mean)} if forecasts.loss.square else {})


def description(replay: Replay) -> list[str]:
    table, estimates = replay.table, replay.estimates
    meaning = f"a forecast's {table.forecasts.name} loss" if table.forecasts else "a cell"
    lines = [
        f"{replay.told.T:,} rounds of {replay.told.K:,} experts: {listed(table.experts)}",
        *table.notes,
    ]
    if table.scaled:
        lines.append(f"{table.scale}, where x is {meaning}")
    if replay.gradient_range is not None:
        lines.append("learners aim at the best mix: they are fed the gradient, in a unit found from the past")
    elif table.forecasts:
        lines.append("learners aim at the best expert; with --gradient they aim at the best mix")
    of = ", with each loss over the largest" * (not table.scaled and table.filled.max().item() > 1)
    shown = [
        f"{GREEK[name]} ≈ {figure(estimates.problem.known()[name])} "
        f"({' to '.join(map(figure, estimates.ranges[name]))})"
        for name in ESTIMATED
    ]
    lines.append(f"estimates, reading the table as {estimates.reading}{of}: {', '.join(shown)}")
    if replay.told != estimates.problem:
        lines.append(
            "learners were told " + ", ".join(f"{GREEK[n]} = {replay.told.known()[n]:g}" for n in ESTIMATED)
        )
    return lines + [f"{name} was not run: {why}" for name, why in replay.skipped.items()]


def ranking(replay: Replay) -> tuple[list[str], list[list[str]]]:
    table, best, measure, verdict = replay.table, replay.best_expert, Measure.of(replay.table), replay.verdict
    saturated = table.scale.half is not None and not table.forecasts
    header = [
        "learner",
        "feedback",
        "tuning",
        measure.name,
        "regret",
        "margin over uniform",
        f"{LEVEL:.0%} interval",
    ]

    def row(name: str, standing: Standing, tuning: str, learner: bool = False) -> tuple[float, list[str]]:
        value, margin = (
            measured(replay, standing),
            verdict.over_uniform.get(standing.name) if learner else None,
        )
        return standing.score, [
            name,
            standing.feedback if learner else "-",
            tuning,
            number(value, 6),
            number(measure.sign * (value - measured(replay, best)), 3, "+"),
            number(
                margin.value if margin else measure.sign * (measured(replay, replay.uniform) - value), 3, "+"
            ),
            interval(margin) if margin else "",
            *[number(standing.account.own_units, 8)] * saturated,
        ]

    rows = [row(s.name, s, "hindsight" if s.hindsight else "in advance", True) for s in replay.standings]
    rows += [row(f"best expert: {best.name}", best, "hindsight"), row("uniform play", replay.uniform, "-")]
    rows += [row(one.name, one, "hindsight") for one in (replay.best_mix, replay.best_per_round) if one]
    rows.sort(key=lambda pair: pair[0])
    return header + ["in your units"] * saturated, [cells for _, cells in rows]


def recommended(replay: Replay) -> Standing | None:
    """The simplest of the best learners that need nothing from the future, if it is shown to beat uniform."""
    return replay.verdict.choice


def advice(replay: Replay) -> str:
    return "\n".join(map(printable, answer.sentences(replay)))


def key(replay: Replay) -> list[str]:
    lines = [
        f"Regret is the {Measure.of(replay.table).name} beside the best expert's: positive is worse.",
        "Hindsight marks what saw the whole table first. A bandit's figures are means over its seeds.",
    ]
    if blocks := replay.verdict.blocks:
        lines.append(
            f"The intervals rest on {blocks} blocks of rounds, and allow for the number of learners."
        )
    if mixers := [one.name for one in replay.standings if one.mixers]:
        lines.append(f"A Mixer can be {', '.join(mixers)}.")
    if replay.best_mix and len(replay.best_mix.series_weights) == 1:
        shares = sorted(zip(-replay.best_mix.series_weights[0], replay.table.experts, strict=True))
        shown = [f"{-share:.3f} {name}" for share, name in shares if -share >= 5e-4]
        lines.append(f"The best fixed mix is {' + '.join(shown[:12])}{' + …' * (len(shown) > 12)}.")
    return lines


def as_text(replay: Replay) -> str:
    def lines(texts: list[str]) -> str:
        return "\n".join(map(printable, texts))

    def table(header: list[str], rows: list[list[str]]) -> str:
        return text_table(list(map(printable, header)), [list(map(printable, row)) for row in rows])

    (words, code), (title, header, pending) = answer.deployment(replay), answer.pending_table(replay)
    parts = [
        advice(replay),
        words and lines([words, *(f"    {line}" for line in code)]),
        f"{printable(title)}:\n{table(header, pending)}" * bool(pending),
        lines(description(replay)),
        table(*ranking(replay)),
        lines(key(replay)),
    ]
    return "\n\n".join(filter(None, parts))


def as_json(replay: Replay) -> dict[str, Any]:
    def totals(standing: Standing) -> dict[str, Any]:
        account = standing.account
        own = {"name": standing.name, "loss": account.loss, "total_in_own_units": account.own_units}
        return own | {"measure": measured(replay, standing)} | _forecast_score(replay, standing)

    def entry(standing: Standing) -> dict[str, Any]:
        upcoming = standing.next_weights
        return totals(standing) | {
            "feedback": standing.feedback,
            "standard_error": standing.error,
            "seeds": standing.seeds,
            "hindsight": standing.hindsight,
            "next_weights": None if upcoming is None else upcoming.tolist(),
            "next_weights_by_series": by_series(standing),
            "pending_forecasts": standing.account.pending.tolist(),
            "deployable": bool(standing.mixers),
            "over_uniform": margin(verdict.over_uniform[standing.name]),
            "over_best_expert": margin(verdict.over_best_expert[standing.name]),
        }

    def margin(one: Margin) -> dict[str, Any]:
        return {"margin": one.value, "interval": None if one.low is None else [one.low, one.high]}

    def delayed(late: Delayed) -> dict[str, Any]:
        timing = {"outcomes": late.delay.words, "flag": late.delay.flag}
        over_best = verdict.delayed_over_best_expert
        margins = {
            "over_uniform": margin(late.over_uniform),
            "over_best_expert": over_best and margin(over_best),
        }
        return totals(late.standing) | timing | margins

    def by_series(standing: Standing) -> dict[str | None, Any] | None:
        if series[0].name is None:
            return None
        each = zip(series, standing.series_weights, strict=True)
        return {one.name: None if weights is None else weights.tolist() for one, weights in each}

    def yardstick(mix: Standing) -> dict[str, Any]:
        weights = mix.series_weights[0].tolist() if len(series) == 1 else None
        return totals(mix) | {"weights": weights, "weights_by_series": by_series(mix)}

    estimates, choice, verdict = replay.estimates, recommended(replay), replay.verdict
    series = replay.table.timeline.series
    return {
        "T": replay.told.T,
        "K": replay.told.K,
        "experts": replay.table.experts,
        "notes": replay.table.notes,
        "scaling": str(replay.table.scale),
        "best_expert": totals(replay.best_expert),
        "uniform_loss": replay.uniform.account.loss,
        "best_per_round_loss": replay.best_per_round.account.loss,
        "uniform": totals(replay.uniform),
        "best_per_round": totals(replay.best_per_round),
        "estimates": {name: estimates.problem.known()[name] for name in ESTIMATED},
        "estimate_ranges": estimates.ranges,
        "reading": estimates.reading,
        "changes": estimates.changes[:10_000].tolist(),
        "told": {name: replay.told.known()[name] for name in ESTIMATED},
        "learners": [entry(standing) for standing in replay.standings],
        "recommended": choice and choice.name,
        "measure": Measure.of(replay.table).name,
        "answer": answer.sentences(replay),
        "tied": verdict.tied,
        "delayed": verdict.delayed and delayed(verdict.delayed),
        "best_mix": replay.best_mix and yardstick(replay.best_mix),
        "pending": answer.pending_rows(replay),
        "deploy": answer.deployment(replay)[1],
        "saved": replay.saved and {"name": replay.saved[0].name, "file": str(replay.saved[1])},
        "skipped": replay.skipped,
    }
