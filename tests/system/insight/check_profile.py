#!/usr/bin/env python3
"""check_profile.py FILE: checks a .cpuprofile or a page, and prints it as folded stacks."""

import json
import sys
from collections import Counter
from html.parser import HTMLParser


def fold_cpuprofile(text: str) -> Counter[str]:
    profile = json.loads(text)
    nodes = {node["id"]: node for node in profile["nodes"]}
    parents = {child: node["id"] for node in nodes.values() for child in node["children"]}
    assert len(nodes) == len(profile["nodes"]) == len(parents) + 1
    assert len(profile["samples"]) == len(profile["timeDeltas"])
    assert profile["startTime"] + sum(profile["timeDeltas"]) <= profile["endTime"]
    stacks: Counter[str] = Counter()
    for node, count in Counter(profile["samples"]).items():
        assert nodes[node]["hitCount"] == count
        names = []
        while node in parents:
            names.append(nodes[node]["callFrame"]["functionName"])
            node = parents[node]
        stacks[";".join(reversed(names))] += count
    return stacks


class Scripts(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.is_inside = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        assert not {"src", "href"} & dict(attrs).keys(), "the page needs another file"
        self.is_inside = tag == "script"

    def handle_data(self, data: str) -> None:
        if self.is_inside:
            self.texts.append(data)
        self.is_inside = False


def fold_page(text: str) -> Counter[str]:
    scripts = Scripts()
    scripts.feed(text)
    assert len(scripts.texts) == 2
    data = json.loads(scripts.texts[0])
    paths = [""]
    stacks: Counter[str] = Counter()
    for parent, name, _, *weights in data["nodes"][1:]:
        paths.append((paths[parent] + ";" if parent else "") + data["names"][name])
        stacks[paths[-1]] += sum(weights)
    return +stacks


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        fold = fold_page if sys.argv[1].endswith(".html") else fold_cpuprofile
        for stack, weight in fold(file.read()).items():
            sys.stdout.buffer.write(f"{stack} {weight}\n".encode())


if __name__ == "__main__":
    main()
