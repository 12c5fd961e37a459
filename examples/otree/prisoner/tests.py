"""`otree test prisoner`: nobody leaves; one player leaves in round 3; both leave in round 2."""

from collections.abc import Iterator

from otree.api import Bot, Submission, expect

from . import C, Decide, Instructions, Results, is_present, partner_of

NEVER = C.NUM_ROUNDS + 1


class PlayerBot(Bot):
    cases = ((NEVER, NEVER), (NEVER, 3), (2, 2))

    def play_round(self) -> Iterator[object]:
        leaves_in = self.case[self.participant.id_in_session % 2]
        if self.round_number == 1:
            expect("a computer program", "in", self.html)
            yield Instructions
        if self.round_number == leaves_in:
            yield Submission(Decide, timeout_happened=True)
        elif is_present(self.player):
            yield Decide, {"cooperate": True}
            partner, played = partner_of(self.player), self.subsession.round_in_match
            expect("Your partner has left" in self.html, partner.automated)
            if played < C.ROUNDS_PER_MATCH:
                sent = partner.participant.nextmove["history"]
                expect(played in sent.get("automated", []), partner.automated)
            yield Results
