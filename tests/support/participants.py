"""Participants who go through the oTree example over HTTP, each at their own speed."""

import html
import re
from random import Random


class Participant:
    """Makes `patience` decisions, and then leaves in the given `way`. With none, they stay."""

    def __init__(self, study, session, code, random, way=None, patience=0):
        self.study, self.session, self.code, self.random = study, session, code, random
        self.way, self.patience, self.speed = way, patience, random.choice([1, 5, 25])
        self.response, self.moves = None, []

    @property
    def page(self):
        return self.response.url.path.split("/")[-2] if self.response else None

    @property
    def is_silent(self):
        """Whether they have stopped, or never started, without oTree being told."""
        is_tired = len(self.moves) == self.patience
        return self.way == "never opens" or (is_tired and self.way == f"closes {self.page}")

    def step(self):
        """Open the link, submit the page or reload a wait page. Says whether that moved them on."""
        http, before = self.study.http, self.response and self.response.url
        if self.page in (None, "Wait"):
            self.response = http.get(before or self.session.link(self.code))
        else:
            self.response = http.post(before, data=self._form())
        return self.response.raise_for_status().url != before

    def _form(self):
        if self.page != "Decide":
            return {}
        if self.way == "times out" and len(self.moves) == self.patience:
            return self.study.time_out
        offered = re.findall(r'name="move" value="([^"]*)"', self.response.text)
        self.moves.append(html.unescape(self.random.choice(offered)))
        return {"move": self.moves[-1]}


def gather(study, plans, random=None, **settings):
    """A new session, and a participant for each plan: `()` or `(way, patience)`."""
    session = study.create(len(plans), **settings)
    return session, [
        Participant(study, session, code, random or Random(0), *plan)
        for code, plan in zip(session.participants, plans, strict=True)
    ]


def play_out(participants, random):
    """Go on until all have finished or fallen silent. Time passes only when nobody can move."""
    blocked, standstills = set(), 0
    while active := [each for each in participants if each.page != "End" and not each.is_silent]:
        if free := [each for each in active if each not in blocked]:
            [mover] = random.choices(free, [each.speed for each in free])
            was_deciding = mover.page == "Decide"
            standstills = 0 if mover.step() else standstills
            if was_deciding:
                blocked.clear()
            if mover.page == "Wait":
                blocked.add(mover)
            continue
        assert standstills < 2, "some participants would wait for ever"
        blocked, standstills = set(), standstills + 1
        for each in participants:
            if each.is_silent:
                each.session.make_overdue(each.code)
