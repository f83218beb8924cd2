"""Reads a reason as it is printed, and checks each claim against `fivetowers.reference`.

It shares no code with the writer of reasons. A sentence that it cannot read counts as false.
"""

import json
import math
import re
from collections import Counter

from claim_facts import Facts
from claim_terms import (
    CARD,
    CARDS,
    DEED,
    FALLBACK,
    SUIT,
    SUITS,
    FalseClaim,
    Future,
    after_builds,
    cards_in,
    read,
    read_steps,
    require,
    require_playable_order,
    rubble,
    score,
    split,
    takes,
    to_come,
    tower,
)

from fivetowers import reference


class Checker(Facts):
    """`futures` are the lines that go with the reason. `figures` has the search's chance to win
    and margin for each move, and the evaluator, none of which the rules can give."""

    def __init__(self, position, names, futures, figures):
        self.now, self.me, self.figures = position, reference.to_move(position), figures
        self.seats = {name: seat for seat, name in enumerate(names) if seat != self.me}
        self.rival = f"({'|'.join(map(re.escape, self.seats))})"
        self.seats["you"] = self.me
        self.futures = [self.read_future(line) for line in futures]
        self.ours, self.theirs = self.futures[0], self.futures[-1]

    def room(self, position, seat, suit=None):
        """Among the cards that were still to come before the move."""
        cards = (card for each in ([suit] if suit else SUITS) for card in to_come(self.now, each))
        return sum(takes(position, seat, card) for card in cards)

    def prospects(self):
        """The chance to win and the final lead of each future. The advice has the search's
        figures, which the study board lists beside it."""
        if self.figures["estimated"]:
            estimates = [self.figures["evaluate"](future.after) for future in self.futures]
            wins, leads = zip(self.figures["best"], *estimates, strict=True)
            searched, *logits = (math.log((1e-6 + w) / (1 + 1e-6 - w)) for w in map(float, wins))
            return [
                (1 / (1 + math.exp(logits[0] - logit - searched)), leads[0] + lead - leads[1])
                for logit, lead in zip(logits, leads[1:], strict=True)
            ]
        return [self.figures[which] for which in ("best", "other")[: len(self.futures)]]

    def lead_of(self, seat):
        """What the advice scores for this seat, over the alternative."""
        return score(self.ours.after, seat) - score(self.theirs.after, seat)

    def read_future(self, line):
        title, rest = read(r"(Pass|Bid \d+|Best build|Other build): (.*)\.", line)
        now, seats = self.now, len(self.now["players"])
        require(title.endswith("build") == (reference.phase(now) == "build"), "the phase")
        if title.endswith("build"):
            return self.built(None, now, read_steps(rest))
        bid = 0 if title == "Pass" else int(title[4:])
        bids = [*now["bids"], bid]
        require(not bid or bid > max(now["bids"], default=0), "the bid is too low")
        if re.fullmatch("nobody would( probably)? build", rest):
            require(not any(bids), "somebody has bid")
            after = now
            while after["display"]:
                after = reference.after_bid(after, 0)
            future = Future(bid, None, 0, [], after, [after])
        else:
            pattern = r"(.+?) would(?: probably)? win the bidding with (\d+), and (probably )?(.*)"
            name, amount, guess, steps = read(pattern, rest)
            turn, amount = (self.seats[name] - now["starter"]) % seats, int(amount)
            wins = bids[turn] == amount == max(bids) if turn < len(bids) else amount > max(bids)
            require(wins, "that bid does not win")
            final = bids + [amount * (later == turn) for later in range(len(bids), seats)]
            future = self.built(bid, now | {"bids": final}, read_steps(steps))
            require(name == "you" or guess or "would probably" in rest, "a rival's build is sure")
        if "would probably" not in rest:
            for later in range(len(bids), seats):
                waiting = now | {"bids": bids + [0] * (later - len(bids))}
                require(reference.legal_bids(waiting) == [0], "a rival could bid")
        return future

    def built(self, bid, won, steps):
        seat = reference.to_move(won)
        towers = {suit: tower(won, seat, suit) for suit in SUITS}
        pile, display = list(rubble(won, seat)), list(won["display"])
        require_playable_order(steps)
        for verb, card, beneath in steps:
            stack = towers[split(card)[0]]
            if verb in ("pay", "tear down"):
                require(stack and stack.pop() == card, f"{card} is not on top")
                pile += [card] * (verb == "tear down")
            else:
                source = display if verb == "build" else pile
                require(card in source, f"{card} does not lie there")
                source.remove(card)
                upper, lower = (stack[:1], [card]) if beneath else ([card], stack[-1:])
                for above, below in zip(upper, lower, strict=False):
                    require(reference.fits(split(above)[1], split(below)[1]), f"{card} fits not")
                stack.insert(0 if beneath else len(stack), card)
        every = after_builds(json.dumps(won))
        results = [
            after
            for after in every
            if all(tower(after, seat, suit) == towers[suit] for suit in SUITS)
            and sorted(rubble(after, seat)) == sorted(pile)
        ]
        met = sum(verb in ("pay", "build") for verb, _, _ in steps)
        require(results and met == max(won["bids"]), "no legal build ends so")
        return Future(bid, seat, met, steps, results[0], every, won)

    def check(self, text):
        require(text.endswith("."), "no full stop")
        pile = len(reference.draw_pile(self.now))
        counts = re.findall(
            rf"(\d+) (?:{SUIT} )?cards? still to come( \(with the discards\))?", text
        )
        for count, note in counts:
            require(bool(note) == (int(count) > pile), "the draw pile has another size")
        first, *rest = text[:-1].replace("to come (with the discards)", "to come").split(". ")
        self.headline(first)
        for sentence in rest:
            self.sentence(sentence)
            if found := re.fullmatch(FALLBACK, sentence):
                self.spares(rest[0], found[2])
        require(len(rest) <= 2, "more than three sentences")
        for torn in self.ours.moved("tear down", self.me):
            is_told = any(split(torn)[0] in sentence for sentence in rest)
            require(is_told or (len(rest) > 1 and not self.untorn()), "a tear-down's reason")

    def untorn(self):
        """How the advised build ends without its tear-down, if it can be made so."""
        steps = [step for step in self.ours.steps if step[0] != "tear down"]
        try:
            return self.built(None, self.ours.won, steps).after
        except FalseClaim:
            return None

    def check_lights(self, cards):
        """Each card that the advice moves is lit once, where it lies now."""
        ours, me = self.ours, self.me
        torn = ours.moved("tear down", me)
        lit = [f"tower {card}" for card in ours.moved("pay", me) + torn]
        lit += [f"display {card}" for card in ours.moved("build", me)]
        back = Counter(ours.moved("recover", me)) - Counter(torn)
        require(sorted(cards) == sorted(lit + [f"rubble {c}" for c in back.elements()]), "lights")

    # What to do

    def headline(self, words):
        lead, order, tail = read(
            r"(It is better to |That is about as good as the best move, which is to |)(.*?)"
            r"(: .*|)",
            words,
        )
        self.order(order[0].lower() + order[1:])
        win, margin = self.figures["best"]
        if lead.startswith("That"):
            other_win, other_margin = self.figures["other"]
            require(win - other_win < 0.01 and margin - other_margin < 0.75, "it is not close")
        if "adds" in tail:
            percent = int(*read(r": that adds (\d+)% to your chance to win", tail))
            ours, theirs = (round(100 * chance) for chance, _ in self.prospects())
            require(percent == ours - theirs, "the pictured chances")
        elif tail.startswith(":"):
            proofs = {
                ": that is a proven win": win > 1 - 1e-6,
                ": that is a proven tie": 0 < win < 1 and margin == 0,
                ": the game is lost against best play, but this loses by least": win == 0,
            }
            require(self.figures["proven"] and proofs.get(tail), "it is not proven")

    def order(self, words):
        ours = self.ours
        if ours.bid is None:
            require(read_steps(words) == ours.steps, "another build is pictured")
        elif words == "pass":
            require(ours.bid == 0, "a bid is pictured")
        elif ours.buyer != self.me:
            bid, name, least = read(
                rf"bid (\d+)(?:, so that {self.rival} must bid at least (\d+))?", words
            )
            require(int(bid) == ours.bid, "another bid is pictured")
            require(not name or (self.seats[name], int(least)) == (ours.buyer, ours.bid + 1), "who")
        else:
            bid, cards, plan = read(r"bid (\d+), (?:for (.*)|to (.*))", words)
            said = read_steps(plan or f"build {cards}")
            require((int(bid), said) == (ours.bid, ours.steps), "another build")

    def stood(self, plan):
        """The advised bid's future, if nobody bids more."""
        bids = [*self.now["bids"], self.ours.bid]
        won = self.now | {"bids": bids + [0] * (len(self.now["players"]) - len(bids))}
        future = self.built(None, won, read_steps(plan))
        require(future.buyer == self.me, "that bid does not win")
        return future

    def fallback(self, start, plan):
        after = self.stood(plan).after
        require(self.ours.buyer != self.me, "no higher bid is pictured")
        if start.startswith("You hope"):
            outbid, stood = (self.figures["evaluate"](each)[1] for each in (self.ours.after, after))
            require(outbid > stood, "it is better not to be outbid")

    def spares(self, reason, plan):
        """A higher bid is not blamed for a top card, or a payment, that the plan has too."""
        stood, theirs, me = self.stood(plan), self.theirs, self.me
        if theirs.buyer != me or re.search(self.rival, reason):
            return
        for card in cards_in(" ".join(re.findall(rf"{CARD} on top", reason))):
            require(tower(stood.after, me, split(card)[0])[-1:] != [card], "the plan does that too")
        require("cut your tree" not in reason or not stood.moved("pay", me), "the plan pays too")

    # Why

    def sentence(self, words):
        if found := re.fullmatch(FALLBACK, words):
            return self.fallback(*found.groups())
        if found := re.fullmatch(
            r"Either this or (a pass|a bid of \d+|the other build) is fine, "
            "as they end about equal; (.*)",
            words,
        ):
            moves = {None: "the other build", 0: "a pass"}
            require(found[1] == moves.get(self.theirs.bid, f"a bid of {self.theirs.bid}"), found[1])
            (our_win, our_lead), (their_win, their_lead) = self.prospects()
            require(our_win - their_win < 0.035 and our_lead - their_lead < 2, "it is not close")
            words = re.sub("^the moves", "no simple reason shows: the moves", found[2])
            words = re.sub("^this way", "that way", words)
            words = words[0].upper() + words[1:]
        return self.claim(words)

    def claim(self, words):
        ours, theirs, me = self.ours, self.theirs, self.me
        subject = r"([Pp]assing|[Bb]idding \d+.*?|[Tt]he other build.*?)"
        gap = r"score (\d+) points? (more|less) now"
        if words == "There is no other choice":
            is_bid = ours.bid is not None
            require(len(reference.legal_bids(self.now) if is_bid else ours.every_after) == 1, words)
        elif words == "The bot has ranked no other move to compare it with":
            require(self.figures["ranked"] == len(self.futures) == 1, words)
        elif words.startswith("Tearing down"):
            self.tear_down(words)
        elif found := re.fullmatch(
            rf"A later scrap card can bring ({CARD}) back, to leave your rubble and score again",
            words,
        ):
            self.comeback(found[1])
        elif len(self.futures) < 2:
            raise FalseClaim(f"no alternative is pictured for {words!r}")
        elif words.startswith("You also "):
            self.fact(words.removeprefix("You also "), me, ours.after, theirs.after)
        elif words.startswith("The other move would also "):
            self.fact(words.split("would also ")[1], me, theirs.after, ours.after)
        elif found := re.fullmatch(
            rf"Your bid also denies {self.rival} a likely (\d+) points", words
        ):
            seat = self.seats[found[1]]
            require((ours.buyer, theirs.buyer) == (me, seat), words)
            require(-self.lead_of(seat) == int(found[2]), words)
        elif found := re.fullmatch(
            rf"These cards are a mixed blessing: winning them with a bid of (\d+) would {gap}, "
            rf"but cost room for (\d+) cards, so you can leave them to {self.rival}",
            words,
        ):
            self.subject(f"bidding {found[1]} as shown", found[2], found[3])
            lost = self.room(ours.after, me) - self.room(theirs.after, me)
            require((lost, ours.buyer) == (int(found[4]), self.seats[found[5]]), words)
        elif found := re.fullmatch(
            rf"That way you keep the cards from {self.rival}, who would probably score (\d+) "
            r"points with them after a (?:pass|bid of (\d+))",
            words,
        ):
            seat = self.seats[found[1]]
            require((ours.buyer, theirs.buyer, theirs.bid) == (me, seat, int(found[3] or 0)), words)
            require(-self.lead_of(seat) == int(found[2]), words)
        elif found := re.fullmatch(
            rf"After a (?:pass|bid of (\d+)), {self.rival} would probably {gap}", words
        ):
            seat = self.seats[found[2]]
            require(
                (theirs.bid, theirs.buyer, found[4]) == (int(found[1] or 0), seat, "more"), words
            )
            require(-self.lead_of(seat) == int(found[3]), words)
        elif found := re.fullmatch(r"Every build for a bid of (\d+) would (.*)", words):
            require((theirs.buyer, theirs.bid) == (me, int(found[1])), "another bid is pictured")
            for after in theirs.every_after:
                self.fact(found[2], me, after, ours.after)
        elif found := re.fullmatch(
            rf"After a (?:pass|bid of (\d+)), {self.rival} would probably "
            r"(?:gain (\d+) points?, and )?(.*)",
            words,
        ):
            bid, seat = int(found[1] or 0), self.seats[found[2]]
            this, that = (ours, theirs) if ours.bid == bid else (theirs, ours)
            require((this.bid, this.buyer) == (bid, seat), "that rival does not build")
            gain = score(this.after, seat) - score(self.now, seat)
            require(not found[3] or int(found[3]) == gain, "the rival's points")
            self.fact(found[4], seat, this.after, that.after)
            if "still to come" in found[4] and not found[4].startswith(("add", "have")):
                rooms = [self.room(future.after, seat) for future in (ours, theirs)]
                require(rooms[0] < rooms[1], "the rival's total room says otherwise")
        elif found := re.fullmatch(
            rf"That way you (.*); {subject} would (?:miss that|{gap}(?:, but miss that)?)", words
        ):
            self.fact(found[1], me, ours.after, theirs.after)
            self.subject(*found.groups()[1:])
        elif found := re.fullmatch(rf"{subject} would {gap}(?:, (?:but|and) (.*))?", words):
            self.subject(*found.groups()[:3])
            if found[4]:
                self.fact(found[4], me, theirs.after, ours.after)
        elif found := re.fullmatch(rf"{subject} would (.*)", words):
            self.subject(found[1], None, None)
            self.fact(found[2], me, theirs.after, ours.after)
        elif found := re.fullmatch(
            rf"Either way, {self.rival} would probably win the bidding with (\d+)"
            "(, and you cannot bid more)?, so your bid matters only if they pass: "
            "choose it by what you would then have to build",
            words,
        ):
            self.either_way(*found.groups())
        else:
            self.differing(*read("No simple reason shows: the moves differ in (.*)", words))

    def either_way(self, name, amount, limit):
        ours, theirs = self.ours, self.theirs
        require(not limit or ours.bid == max(reference.legal_bids(self.now)), "the highest bid")
        for future in (ours, theirs):
            require((future.buyer, future.amount) == (self.seats[name], int(amount)), "the winner")
            require(future.after["players"] == ours.after["players"], "it does matter")

    def subject(self, words, points, way):
        ours, theirs, me = self.ours, self.theirs, self.me
        gap = int(points or 0) * (1 if way == "more" else -1)
        require(score(theirs.after, me) - score(ours.after, me) == gap, "the gap in points")
        words = words[0].lower() + words[1:]
        if words == "passing":
            require(theirs.bid == 0, "a bid is pictured")
        elif found := re.fullmatch(
            rf"bidding (\d+), if {self.rival} outbids you as expected,", words
        ):
            require((theirs.bid, theirs.buyer) == (int(found[1]), self.seats[found[2]]), words)
        elif found := re.fullmatch(r"bidding (\d+), with its strongest build,", words):
            require((theirs.bid, theirs.buyer) == (int(found[1]), me), words)
            require(not self.figures["estimated"], "the search did not choose that build")
        else:
            bid, deeds = read(
                r"(?:bidding (\d+)|the other build)(?: as shown|(?: and|,) (.*?),?|)", words
            )
            require((theirs.bid, theirs.buyer) == (bid and int(bid), me), words)
            require(deeds or not bid or words.endswith("as shown"), "a bid has many builds")
            for deed in re.split(rf"(?<=\d) and (?={DEED})", deeds) if deeds else ():
                self.deed(deed)

    def deed(self, words):
        ours, theirs, me = self.ours, self.theirs, self.me
        if words == "stacking the cards another way":
            stacks = [[tower(each.after, me, suit) for each in (ours, theirs)] for suit in SUITS]
            is_restacked = any(one != two and sorted(one) == sorted(two) for one, two in stacks)
            require(ours.buyer == me and is_restacked, words)
            return
        verb, cards = read(rf"([a-z ]+?) ({CARDS})", words)

        def only(one, other, *verbs):
            counts = [Counter(c for v in verbs for c in f.moved(v, me)) for f in (one, other)]
            return counts[0] - counts[1]

        back = Counter(theirs.moved("recover", me))
        deeds = {
            "taking": only(theirs, ours, "build"),
            "leaving out": only(ours, theirs, "build"),
            "tearing down": only(theirs, ours, "tear down"),
            "tearing down and recovering": only(theirs, ours, "tear down") & back,
            "paying with": only(theirs, ours, "pay"),
            "keeping": only(ours, theirs, "pay", "tear down"),
            "recovering": only(theirs, ours, "recover"),
            "not recovering": only(ours, theirs, "recover"),
        }
        require(Counter(cards_in(cards)) <= deeds.get(verb, Counter()), words)

    def check_label(self, label):
        """The words on the button that chooses this alternative."""
        if (bid := self.theirs.bid) is not None:
            require(label == (f"Bid {bid}" if bid else "Pass"), label)
        else:
            for words in re.split(rf", (?!{CARD})", label.lower()):
                self.deed(words)

    def differing(self, words):
        named = set()
        for part in words.split(", and in "):
            listed = rf"{SUIT}(?:(?:, | and ){SUIT})*"
            name, suits = read(rf"(?:your|{self.rival}'s) ({listed}) towers?", part)
            named |= {(self.seats[name or "you"], suit) for suit in re.findall(SUIT, suits)}

        def cards(future, seat, suit):
            fallen = [card for card in rubble(future.after, seat) if card.startswith(suit)]
            return tower(future.after, seat, suit), fallen

        towers = [(seat, suit) for seat in self.seats.values() for suit in SUITS]
        differ = {each for each in towers if cards(self.ours, *each) != cards(self.theirs, *each)}
        require(named == differ, "other towers differ")

    def check_pictures(self, pictures):
        """The futures as the browser is sent them."""
        for future, picture, (win, lead) in zip(
            self.futures, pictures, self.prospects(), strict=True
        ):
            after = future.after
            require(picture["is_estimate"] == self.figures["estimated"], "the figures' source")
            require(abs(picture["win"] - win) < 1e-4, "the chance to win")
            require(abs((picture["lead"] or 0) - lead) < 1e-3, "the final lead")
            if picture["is_tempting"]:
                require(score(after, self.me) > score(self.ours.after, self.me), "most points now")
            for holding in picture["holdings"]:
                seat = self.seats["you" if holding["name"] == "You" else holding["name"]]
                points, total = score(after, seat), self.room(after, seat)
                figures = [points, points - score(self.now, seat), total, len(rubble(after, seat))]
                require(
                    [holding[k] for k in ("score", "gain", "room", "rubble")] == figures, "sums"
                )
                for each in holding["towers"]:
                    self.check_tower(each, after, seat)
                suits = [each["suit"] for each in holding["towers"]]
                if seat != self.me and seat == future.buyer:
                    changed = [
                        s for s in SUITS if tower(after, seat, s) != tower(self.now, seat, s)
                    ]
                    require(set(changed) <= set(suits), "a rival scores by cards that are hidden")
                for verb, done in (("pay", "paid"), ("tear down", "tore down")):
                    said = " ".join(words for words in holding["removed"] if words.startswith(done))
                    gone = [card for card in future.moved(verb, seat) if split(card)[0] in suits]
                    require(cards_in(said) == gone, "the removed cards")

    def check_tower(self, drawn, after, seat):
        suit = drawn["suit"]
        figures = self.room(after, seat, suit), len(to_come(self.now, suit))
        require((drawn["room"], drawn["coming"]) == figures, "a tower's room")
        shapes = {"folded": r"(\d+,){{{}}}", "old": "{},", "new": "{},"}
        shape = "".join(shapes[each["kind"]].format(each["value"]) for each in drawn["storeys"])
        read(shape, "".join(f"{value}," for value in after["players"][seat]["towers"][suit]))
