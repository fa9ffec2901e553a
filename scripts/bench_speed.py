"""Times whole requests against plain_loop.py on the same model file, warm and cold. Options go on to `ask`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from timed import COMMAND, ask_each, scratch_home

WARM, COLD = 60, 9
PLAIN_LOOP = str(Path(__file__).with_name("plain_loop.py"))


def output(*arguments: str) -> str:
    return subprocess.run([COMMAND, *arguments], capture_output=True, check=True, encoding="utf-8").stdout.strip()


def requests() -> list[str]:
    """Held-out examples of every tool that needs no network."""
    from assistant.plugin.registry import load_tools
    from assistant.settings import Settings

    tools = load_tools(Settings.load())[0]
    texts = [each.text for name, tool in tools.items() if name != "get_weather" for each in tool.examples.held_out]
    return texts[:: len(texts) // WARM][:WARM]


def bare_schemas() -> str:
    """Without the arguments' descriptions, to be kind to the plain loop."""
    functions = [each.get("function", each) for each in json.loads(output("tools", "--json"))]
    for function in functions:
        properties = function["parameters"]["properties"]
        function["parameters"] = {"properties": {name: {"type": each["type"]} for name, each in properties.items()}}
    return json.dumps(functions)


def cost(*command: str) -> tuple[float, float]:
    """The seconds and peak megabytes of one process."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def report(label: str, ours: list[float], plain: list[float]) -> None:
    ms, slow, theirs = (
        1000 * each for each in (median(ours), quantiles(ours, n=20, method="inclusive")[-1], median(plain))
    )
    print(f"{label}: {ms:.0f} ms (95th percentile {slow:.0f}); plain {theirs:.0f} ms; {theirs / ms:.1f}x")


def main(options: list[str]) -> None:
    with scratch_home():
        texts, file, schemas = requests(), output("models", "path", *options), bare_schemas()
        ask_each(texts, "--dry-run", *options)  # fills the disk caches
        answers = ask_each(["list my notes", *texts], "--yes", *options)[1:]
        served = [
            (text, json.dumps({"name": call["tool"], "arguments": call["arguments"]}, ensure_ascii=False), seconds)
            for text, (answer, seconds) in zip(texts, answers, strict=True)
            for call in answer["calls"][:1]
        ]
        ours, plain = [], []
        for text, call, _ in served[:: len(served) // COLD][:COLD]:
            ours.append(cost(COMMAND, "ask", "--yes", *options, "--", text))
            plain.append(cost(sys.executable, PLAIN_LOOP, file, schemas, text, call))
    report("Cold", [run[0] for run in ours], [run[0] for run in plain])
    print(f"Peak memory: {max(run[1] for run in ours):.0f} MB; plain {max(run[1] for run in plain):.0f} MB")

    from plain_loop import PlainLoop  # only now, since a child's peak memory starts from its parent's

    loop, times = PlainLoop(file, schemas), []
    for text, call, _ in served:
        start = time.perf_counter()
        loop.serve(text, call)
        times.append(time.perf_counter() - start)
    report("Warm", [seconds for _, _, seconds in served], times)


if __name__ == "__main__":
    main(sys.argv[1:])
