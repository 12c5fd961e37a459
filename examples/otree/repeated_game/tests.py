"""`otree test`: nobody leaves; every second player leaves in round 2; everyone does."""

from collections.abc import Iterator

from otree.api import Bot, Submission, expect

from . import C, Decide, Instructions, Results, is_present, partner_of, side

NEVER = C.NUM_ROUNDS + 1


class PlayerBot(Bot):
    cases = ((NEVER, NEVER), (NEVER, 2), (2, 2))

    def play_round(self) -> Iterator[object]:
        leaves_in = self.case[self.participant.id_in_session % 2]
        if self.round_number == 1:
            expect("a computer program", "in", self.html)
            yield Instructions
        if self.round_number == leaves_in:
            yield Submission(Decide, timeout_happened=True)
        elif is_present(self.player):
            yield Decide, {"move": side(self.player).actions[0]}
            partner = partner_of(self.player)
            expect("Your partner has left" in self.html, partner.automated)
            expect(self.player.partner_move, partner.move)
            yield Results
