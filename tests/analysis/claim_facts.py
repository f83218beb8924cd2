"""What a reason says of cards and towers. `claims.Checker` supplies the position and futures."""

import re
from collections import Counter

from claim_terms import (
    AGAINST,
    AWAITED,
    CARD,
    CARDS,
    FEWER,
    SHARE,
    SUIT,
    SUITS,
    FalseClaim,
    can_pay,
    cards_in,
    pairs,
    read,
    require,
    rubble,
    rubble_cost,
    score,
    split,
    takes,
    to_come,
    tower,
    without_top,
)

from fivetowers import reference


class Facts:
    def fact(self, words, seat, this, that):
        """`seat` does it in the position `this`, and not in `that`."""
        whose = "your" if seat == self.me else "their"
        own = rf"{whose} ({SUIT}) tower"
        facts = {
            rf"cap {own} with \1 0, doubling its (\d+) cards? for (\d+) extra points?": self.caps,
            rf"cap {whose} ({SUIT}(?:(?:, | and ){SUIT})*) towers?, "
            r"shutting out (\d+) cards? still to come"
            r"(, and leaving no tree cards to pay for bids)?": self.closes,
            rf"pair ({CARD}) and ({CARD}) in {whose} towers, for 3 points": self.makes_pair,
            rf"pair {whose} candy and scary (\d+s(?:(?:, | and )\d+s)+), for 3 points a pair": (
                self.makes_pairs
            ),
            rf"break up {whose} pair of ({CARD}) and ({CARD}), which is worth 3 points": (
                self.breaks_pair
            ),
            rf"have ({CARD}) ready to pair with ({CARD}), which is still to come": self.awaits,
            rf"(?:(recover) ({CARDS}) from|put ({CARDS}) in) {whose} rubble, so that the whole "
            r"pile costs (\d+) points? instead of (\d+)": self.changes_rubble,
            rf"cut {own} to (\d+) cards? instead of (\d+)({FEWER})?": self.cuts,
            rf"add ({CARDS}) to {own}(.*)": self.adds,
            rf"open {own} to {SHARE}, {AGAINST}": self.opens,
            rf"leave room for (?:only )?{SHARE}, on top or beneath, {AGAINST}": self.has_room,
            rf"leave (the recovered )?({CARD}) on top, with room for (?:only )?{SHARE}, "
            rf"{AGAINST}(?: on ({CARD}))?": self.tops,
            rf"leave no room, on top or beneath, for {AWAITED}": self.awaited,
            rf"leave (the recovered )?({CARD}) on top, shutting out {AWAITED}": self.shuts_out,
            r"cost you the (first) bid of the next round, which others have to beat": self.reorders,
            r"cost you the (last) bid of the next round, when you know the bid to beat": (
                self.reorders
            ),
        }
        for pattern, holds in facts.items():
            if found := re.fullmatch(pattern, words):
                require(holds(seat, this, that, *found.groups()), words)
                return
        raise FalseClaim(f"cannot read {words!r}")

    def caps(self, seat, this, that, suit, height, points):
        towers = this["players"][seat]["towers"]
        uncapped = towers | {suit: [*towers[suit][:-1], -1]}
        base = this | {"powers": []}
        doubling = score(base, seat) - score(base, seat, towers=uncapped)
        is_new = f"{suit}0" not in tower(that, seat, suit) + tower(self.now, seat, suit)
        return is_new and (len(towers[suit]), doubling) == (int(height), int(points))

    def closes(self, seat, this, that, suits, shut_out, no_funds):
        """It has to name every tower that the move closes to a card."""
        lost = {s: self.room(that, seat, s) for s in SUITS if f"{s}0" in tower(this, seat, s)}
        named = re.findall(SUIT, suits)
        require(not no_funds or ("tree" in named and can_pay(that, seat, "tree")), no_funds)
        return named == [s for s in lost if lost[s]] and sum(lost.values()) == int(shut_out)

    def are_twins(self, one, other):
        (suit, value), (other_suit, other_value) = split(one), split(other)
        is_pair = {suit, other_suit} == {"candy", "scary"} and value == other_value
        return is_pair and "pairs" in self.now["powers"]

    def makes_pair(self, seat, this, that, one, other):
        return self.are_twins(one, other) and self.makes_pairs(seat, this, that, one)

    def makes_pairs(self, seat, this, that, values):
        """It has to name every pair that only this move makes."""
        made = []
        for value in range(15, -1, -1):
            here, *others = (pairs(each, seat, f"candy{value}") for each in (this, that, self.now))
            made += [str(value)] * (here - max(others))
        return "pairs" in self.now["powers"] and re.findall(r"\d+", values) == made

    def breaks_pair(self, seat, this, that, one, other):
        elsewhere = min(pairs(each, seat, one) for each in (that, self.now))
        return self.are_twins(one, other) and pairs(this, seat, one) < elsewhere

    def awaits(self, seat, this, that, held, wanted):
        (held,), (wanted,) = cards_in(held), cards_in(wanted)
        has = [held in tower(each, seat, split(held)[0]) for each in (this, that)]
        comes = wanted in to_come(this, split(wanted)[0]) and takes(this, seat, wanted)
        for card in set(tower(that, seat, split(held)[0])) - set(tower(this, seat, split(held)[0])):
            twin = f"{split(wanted)[0]}{split(card)[1]}"
            is_open = twin in to_come(that, split(wanted)[0]) and takes(that, seat, twin)
            require(not is_open or pairs(that, seat, card), "the other move awaits a pair too")
        return self.are_twins(held, wanted) and has == [True, False] and comes

    def changes_rubble(self, seat, this, that, recovers, back, fallen, cost, otherwise):
        now, here, there = (Counter(rubble(each, seat)) for each in (self.now, this, that))
        moved = (now - here) & (there - here) if recovers else (here - now) & (here - there)
        costs = rubble_cost(this, seat), rubble_cost(that, seat)
        return Counter(cards_in(back or fallen)) <= moved and costs == (int(cost), int(otherwise))

    def cuts(self, seat, this, that, suit, height, otherwise, fewer):
        require(not fewer or can_pay(that, seat, suit), fewer)
        now, here, there = (len(tower(each, seat, suit)) for each in (self.now, this, that))
        return here < now and (here, there) == (int(height), int(otherwise))

    def adds(self, seat, this, that, cards, suit, price):
        now, here, there = (Counter(tower(each, seat, suit)) for each in (self.now, this, that))
        coming = to_come(self.now, suit)
        lost = self.room(that, seat, suit) - self.room(this, seat, suit)
        prices = {
            "": True,
            ", which loses no room by it": lost <= 0,
            ", where the cap doubles each card": f"{suit}0" in here,
            ", whose cards can pay for later bids": can_pay(this, seat, suit),
            f", with no {suit} card still to come": not to_come(this, suit),
        }
        if found := re.fullmatch(f", which loses room for only {SHARE}", price):
            prices[price] = found.groups() == (str(lost), str(len(coming)), suit)
        return Counter(cards_in(cards)) <= (here - now) & (here - there) and prices.get(price)

    def has_room(self, seat, this, that, fitting, coming, suit, otherwise):
        said = 0 if fitting == "none" else int(fitting), int(otherwise), int(coming)
        here, there = (self.room(each, seat, suit) for each in (this, that))
        return said == (here, there, len(to_come(self.now, suit)))

    def opens(self, seat, this, that, suit, *share):
        grows = self.room(this, seat, suit) > self.room(self.now, seat, suit)
        return grows and suit == share[2] and self.has_room(seat, this, that, *share)

    def tops(self, seat, this, that, recovered, top, fitting, coming, suit, otherwise, base):
        (card,) = cards_in(top)
        doer = self.ours if this is self.ours.after else self.theirs
        require(not recovered or card in doer.moved("recover", seat), "it is not recovered")
        is_right = [tower(each, seat, suit)[-1:] for each in (this, that)] == [
            [card],
            cards_in(base),
        ]
        return is_right and self.has_room(seat, this, that, fitting, coming, suit, otherwise)

    def shuts_out(self, seat, this, that, recovered, top, cards, bonus):
        (card,) = cards_in(top)
        doer = self.ours if this is self.ours.after else self.theirs
        require(not recovered or card in doer.moved("recover", seat), "it is not recovered")
        is_on_top = tower(this, seat, split(cards_in(cards)[0])[0])[-1:] == [card]
        return is_on_top and self.awaited(seat, this, that, cards, bonus)

    def awaited(self, seat, this, that, cards, bonus):
        """They are all the cards to come on which the two versions of a tower differ."""
        cards, whose = cards_in(cards), "your" if seat == self.me else "their"
        suit = split(cards[0])[0]
        coming, stack = to_come(self.now, suit), tower(that, seat, suit)
        differ = {card for card in coming if takes(this, seat, card) != takes(that, seat, card)}
        bonuses = {
            "": True,
            f" and would count twice in {whose} tallest tower": all(
                len(stack) >= len(tower(that, seat, each)) for each in SUITS
            ),
            f" and would count twice under a later {suit} 0": f"{suit}0" in coming,
        }
        if found := re.fullmatch(
            rf"(?:, and the (\d+)| and) could make a pair with {whose} ({CARD})", bonus
        ):
            (held,), meant = cards_in(found[2]), [f"{suit}{found[1]}"] if found[1] else cards
            is_single = held in tower(that, seat, split(held)[0]) and not pairs(that, seat, held)
            bonuses[bonus] = is_single and all(
                c in cards and self.are_twins(c, held) for c in meant
            )
        is_shut = not any(takes(this, seat, card) for card in cards)
        return set(cards) == differ and is_shut and bonuses.get(bonus)

    def reorders(self, seat, this, that, place):
        seats = len(this["players"])
        has = [(seat + (place == "last")) % seats == each["starter"] for each in (this, that)]
        return has == [False, True] and reference.phase(that) != "over"

    def tear_down(self, words):
        torn, rest = read(rf"Tearing down ({CARD}) (.*)", words)
        ours, me, (suit, value), (card,) = self.ours, self.me, split(torn), cards_in(torn)
        require(ours.moved("tear down", me) == [card], "another card is torn down")
        paid = len(ours.moved("pay", me)) * (suit == "tree")
        left, final = tower(self.now, me, suit)[: -1 - paid], tower(ours.after, me, suit)
        if rest.startswith(("is optional", "costs")):
            return self.optional_tear_down(torn, rest)
        is_back = card in ours.moved("recover", me)
        if re.fullmatch(rf"and recovering it keeps it on top, above {CARD}", rest):
            return require(is_back and final[-2:] == [*cards_in(rest), card], words)
        uncovered, admitted, back = read(
            rf"(?:uncovers ({CARD})|empties that tower)(?:, so that ({CARD}) fits)?"
            rf"(, and then you recover {torn})?",
            rest,
        )
        require(left[-1:] == cards_in(uncovered), "another card lies beneath")
        require(bool(back) == is_back, "whether it is recovered")
        if admitted:
            added = [c for verb, c, low in ours.steps if verb in ("build", "recover") and not low]
            first = [each for each in added if each.startswith(suit)][:1]
            is_needed = not reference.fits(split(admitted)[1], value)
            require(first == cards_in(admitted) and is_needed, rest)
        return None

    def optional_tear_down(self, torn, words):
        after, untorn, me = self.ours.after, self.untorn(), self.me
        require(untorn, "the build needs its tear-down")
        if found := re.fullmatch(
            "is optional, and a fine point: "
            "it changes your final lead by (about|less than) 1 point",
            words,
        ):
            ours, theirs = (self.figures["evaluate"](each)[1] for each in (after, untorn))
            return require(round(abs(ours - theirs)) == (found[1] == "about"), "its worth")
        cost, worth, gains = read(
            r"costs (\d+) points? now, (?:for a gain that the cards do not show|"
            r"but(?: should leave you about (\d+) better off in the end:?)?(?: (.*))?)",
            words,
        )
        require(score(untorn, me) - score(after, me) == int(cost), "its cost")
        if worth:
            ours, theirs = (self.figures["evaluate"](each)[1] for each in (after, untorn))
            require(abs(ours - theirs - int(worth)) < 0.501, "its worth")
        for gain in re.split(", and (?=the cost|a later scrap)", gains) if gains else ():
            self.gain_by_tear_down(torn, gain, untorn, "a tear-down in a later round" in gains)
        return None

    def gain_by_tear_down(self, torn, words, untorn, is_reopened):
        after, me, (suit, value) = self.ours.after, self.me, split(torn)
        if found := re.fullmatch(f"it makes room for {SHARE}, {AGAINST}", words):
            is_so = found[3] == suit and self.has_room(me, after, untorn, *found.groups())
            require(is_so and int(found[1]) > int(found[4]), words)
        elif found := re.fullmatch(f"it makes room for {AWAITED}", words):
            require(self.awaited(me, untorn, after, *found.groups()), words)
        elif words == f"the cost is undone if a later scrap card recovers {torn}":
            self.comeback(torn, is_reopened)
        elif words == f"a later scrap card can put {torn} back on top, where it takes any card":
            require(value == 8, words)
            self.comeback(torn, is_reopened)
        else:
            base, *share = read(
                rf"a tear-down in a later round can then (?:reach ({CARD})|empty that "
                rf"tower) and make room for {SHARE}, {AGAINST}",
                words,
            )
            ours, theirs = (without_top(each, me, suit) for each in (after, untorn))
            require(tower(ours, me, suit)[-1:] == cards_in(base), "another card lies beneath")
            is_so = share[2] == suit and self.has_room(me, ours, theirs, *share)
            require(is_so and int(share[0]) > int(share[3]), words)

    def comeback(self, torn, is_reopened=False):
        after, me, (card,), (suit, value) = self.ours.after, self.me, cards_in(torn), split(torn)
        require(self.ours.moved("tear down", me) == [card], "another card is torn down")
        later = without_top(after, me, suit) if is_reopened else after
        scraps = [each for each in to_come(after, "scrap") if takes(later, me, each)]
        if suit == "scrap":
            has_place = any(reference.fits(value, split(each)[1]) for each in scraps)
        else:
            has_place = scraps and takes(later, me, card)
        can_return = card in rubble(after, me) and has_place
        require("scrap" in self.now["powers"] and can_return, "it cannot come back")
