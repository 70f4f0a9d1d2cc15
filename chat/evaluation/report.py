"""What a session came to, for a reader and for a program."""

from collections.abc import Iterator, Sequence
from math import comb
from statistics import fmean
from urllib.parse import urlsplit

from django.conf import settings

from chat.evaluation.session import EvaluationSession
from chat.evaluation.trial import TaskTrial
from chat.tools.registry import Json
from fpldata.snapshot import grouped

USAGE = ("model_calls", "input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens")


def pass_hat(tasks: Sequence[Sequence[TaskTrial]], k: int) -> float:
    """The chance that k tries at a task all pass, averaged over the tasks."""
    return fmean(comb(sum(t.passed for t in tries), k) / comb(len(tries), k) for tries in tasks)


def summarise(session: EvaluationSession) -> Json:
    tried = grouped(session.trials, lambda trial: trial.task.name).values()
    whole = [tries for tries in tried if len(tries) == session.repeats]
    kinds = grouped(whole, lambda tries: tries[0].task.kind) | ({"all": whole} if whole else {})
    runs = [run for trial in session.trials + session.cut_short for run in trial.runs]
    figures = [figure for run in runs for figure in run.figures]
    return {
        "model": settings.ANTHROPIC_MODEL,
        "effort": settings.ANTHROPIC_EFFORT,
        "host": urlsplit(settings.ANTHROPIC_BASE_URL).hostname,
        "data": f"{'the demo season' if settings.DEMO else session.world.snapshot.name}"
        f" at {session.world.now:%Y-%m-%d %H:%M %Z}",
        "tasks": len(session.tasks),
        "tasks_finished": len(whole),
        "repeats": session.repeats,
        "halted": session.halted,
        "scores": {
            kind: {
                "tasks": len(tasks),
                "pass_hat": [pass_hat(tasks, k + 1) for k in range(session.repeats)],
            }
            for kind, tasks in kinds.items()
        },
        "questions": len(runs),
        "questions_in_one_call": sum(run.model_calls == 1 for run in runs),
        "figures": len(figures),
        "unchecked_figures": sum(not figure["checked"] for figure in figures),
        **{name: sum(getattr(run, name) for run in runs) for name in USAGE},
        "dollars": session.dollars,
        "trials": [describe_trial(trial) for trial in session.trials],
    }


def describe_trial(trial: TaskTrial) -> Json:
    turns = [
        {
            "question": run.question,
            "answer": run.answer,
            "reference": step.reference,
            "unchecked_figures": [each["text"] for each in run.figures if not each["checked"]],
            "calls": [
                {"name": c.name, "arguments": c.arguments, "round": c.round} for c in run.calls
            ],
        }
        for step, run in zip(trial.task.steps, trial.runs, strict=False)
    ]
    return {"task": trial.task.name, "faults": trial.faults, "turns": turns}


def as_markdown(summary: Json) -> str:
    parts = (heading, scores, costs, failures)
    return "\n\n".join(filter(None, ("\n".join(part(summary)) for part in parts)))


def heading(summary: Json) -> Iterator[str]:
    yield "{model} at {effort} effort, on {data}.".format_map(summary)
    yield "{tasks_finished} of {tasks} tasks were tried {repeats} times.".format_map(summary)
    if summary["halted"]:
        yield f"INCOMPLETE: {summary['halted']}"
    if summary["host"] != "api.anthropic.com":
        yield (
            f"The answers came from {summary['host']}, not from Anthropic. If that is a scripted"
            " server, these figures say nothing about the assistant."
        )


def scores(summary: Json) -> Iterator[str]:
    ks = range(1, summary["repeats"] + 1)
    yield row("Kind", "Tasks", *(f"pass^{k}" for k in ks))
    yield "|---" * (len(ks) + 2) + "|"
    for kind, score in summary["scores"].items():
        yield row(kind, score["tasks"], *(f"{share:.0%}" for share in score["pass_hat"]))


def costs(summary: Json) -> Iterator[str]:
    def with_share(name: str, whole: int) -> str:
        return f"{summary[name]:,} of {whole:,} ({summary[name] / (whole or 1):.1%})"

    questions = summary["questions"]
    read = sum(summary[f"{kind}_tokens"] for kind in ("input", "cache_read", "cache_write"))
    yield "| Measure | Value |\n|---|---|"
    yield row("Model calls", f"{summary['model_calls']:,}")
    yield row("Questions that took one", with_share("questions_in_one_call", questions))
    yield row("Unchecked figures", with_share("unchecked_figures", summary["figures"]))
    yield row("Input tokens read from the cache", with_share("cache_read_tokens", read))
    yield row("Input tokens written to the cache", with_share("cache_write_tokens", read))
    yield row("Output tokens", f"{summary['output_tokens']:,}")
    dollars = summary["dollars"]
    yield row("Cost", f"${dollars:.2f}, or ${dollars / (questions or 1):.4f} a question")


def failures(summary: Json) -> Iterator[str]:
    """One failed try of each task that has any."""
    failed = {trial["task"]: trial for trial in summary["trials"] if trial["faults"]}
    for name, trial in failed.items():
        yield f"- {name}: {' '.join(trial['faults'])}"
        for part in ("question", "answer", "reference"):
            yield f"  - {part.title()}: {trial['turns'][-1][part][:300]!r}"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"
