"""Writes a feed of events whose kinds have different payloads, so that most of its many columns are absent in a row."""

import json
import random
from pathlib import Path

LINKS = ["avatar", "followers", "following", "gists", "starred", "subscriptions", "teams", "projects", "events"]
PROJECT_LINKS = [
    f"{part}_{kind}"
    for part in ("branch", "tag", "issue", "commit", "release", "hook", "team")
    for kind in ("list", "feed", "search", "page", "archive")
]
WORDS = [
    "fix",
    "the",
    "parser",
    "when",
    "a",
    "file",
    "ends",
    "early",
    "add",
    "tests",
    "for",
    "merge",
    "release",
    "notes",
]
DIFFERENT_EVENTS = 5000

chance = random.Random(1)


def sentence(words: int) -> str:
    return " ".join(chance.choices(WORDS, k=words))


def moment() -> str:
    return f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}T{chance.randint(0, 23):02}:30:00Z"


def user(links: list[str]) -> dict[str, object]:
    number = chance.randrange(500)
    return {"id": number, "login": f"user{number}"} | {
        f"{link}_url": f"https://example.org/users/{number}/{link}" for link in links
    }


def project() -> dict[str, object]:
    number = chance.randrange(500)
    counts = {name: chance.randrange(1000) for name in ("size", "watchers", "forks", "open_issues")}
    links = {f"{link}_url": f"https://example.org/projects/{number}/{link}" for link in PROJECT_LINKS}
    return (
        {"id": number, "owner": user(LINKS), "private": False, "created_at": moment(), "homepage": None}
        | counts
        | links
    )


def issue() -> dict[str, object]:
    return {
        "number": chance.randrange(1000),
        "title": sentence(6),
        "body": sentence(40) + '\n"quoted"',
        "user": user(LINKS),
        "assignee": chance.choice([None, user(LINKS)]),
        "labels": [{"name": word} for word in chance.sample(WORDS, chance.randrange(3))],
        "created_at": moment(),
        "closed_at": chance.choice([None, moment()]),
    }


def commit() -> dict[str, object]:
    sha = f"{chance.getrandbits(160):040x}"
    return {
        "sha": sha,
        "message": sentence(9),
        "distinct": True,
        "author": user([]),
        "url": f"https://example.org/commits/{sha}",
    }


def payload(kind: str) -> dict[str, object]:
    if kind == "push":
        return {"ref": "main", "commits": [commit() for _ in range(chance.randint(1, 3))]}
    if kind == "fork":
        return {"fork": project()}
    if kind == "issue":
        return {"action": "opened", "issue": issue()}
    if kind == "comment":
        return {"action": "created", "issue": issue(), "comment": {"body": sentence(25), "user": user(LINKS)}}
    if kind == "review":
        return {"action": "merged", "base": project(), "reviewer": user(LINKS)}
    return {"action": "started"}


def event() -> dict[str, object]:
    [kind] = chance.choices(["push", "watch", "fork", "issue", "comment", "review"], [14, 9, 3, 1, 2, 1])
    repo = {"id": chance.randrange(500), "name": sentence(2)}
    return {"type": kind, "created_at": moment(), "actor": user(LINKS[:2]), "repo": repo, "payload": payload(kind)}


events = [json.dumps(event(), separators=(",", ":")) for _ in range(DIFFERENT_EVENTS)]
with Path("orders.csv").open() as orders, Path("events.ndjson").open("w") as target:
    for number in range(sum(1 for _ in orders) // 2):
        print(f'{{"id":"{number}",{chance.choice(events)[1:]}', file=target)
