"""Judges a day by its history alone. Each line has `event`:

fault    kind, victims
offered  fresh, outcomes       the tokens that got each outcome
risk     tokens                the operator resumed, knowing that these spends may be lost
revoked  caller
call     caller, served
calm     server, problems      those that lasted, after a fault that loses nothing
driven   plate, period, spent, short
settled  plate, period, billed
books    bills, owed, paid, cases, quarantined       at the end of a period
mended   server, problems      the operator restored a backup
surprise cause                 an honest call was refused, or a problem could not be ended
"""

from collections import Counter

PRICE = 4  # a car's, in the sample tariff


def of_kind(events, *kinds):
    return [each for each in events if each["event"] in kinds]


def check_tokens(events):
    spent, at_risk = set(), set()
    for each in of_kind(events, "offered", "risk"):
        at_risk.update(each.get("tokens", ()))
        for outcome, tokens in each.get("outcomes", {}).items():
            if each["fresh"] and outcome != "accepted":
                yield "wrong answer", f"the fresh token {tokens[0]} was {outcome}"
            if outcome == "accepted":
                for token in spent.intersection(tokens) - at_risk:
                    yield "double spend", f"the token {token} was accepted again"
                spent.update(tokens)
            if outcome in ("accepted", "already_spent"):
                at_risk.difference_update(tokens)


def check_callers(events):
    revoked = set()
    for each in of_kind(events, "revoked", "call"):
        if each["event"] == "revoked":
            revoked.add(each["caller"])
        elif each["served"] and each["caller"] in revoked:
            yield "revoked caller", f"{each['caller']} was served"
        elif not each["served"] and each["caller"] not in revoked:
            yield "locked out", f"{each['caller']} was refused"


def check_bills(events):
    due = Counter()
    for each in of_kind(events, "driven", "settled", "books"):
        which = each.get("plate"), each.get("period")
        if each["event"] == "driven":
            due[which] += PRICE * each["spent"]
            if each["short"] or not each["spent"]:
                yield "locked out", f"{which} had no tokens"
        elif each["event"] == "books":
            yield from check_books(each, due)
        elif each["billed"] != due[which]:
            yield "wrong bill", f"{which} owes {due[which]}, but was told {each['billed']}"


def check_books(books, due):
    billed = {(bill["plate"], bill["period"]): bill["amount"] for bill in books["bills"]}
    for which in billed.keys() | due.keys():
        if billed.get(which) != due.get(which):
            yield "wrong bill", f"{which} owes {due.get(which)}, but has {billed.get(which)}"
    if books["owed"] != (owed := due.total() - books["paid"]):
        yield "wrong bill", f"the accounts owe {owed}, but their balances say {books['owed']}"
    for each in books["cases"] + books["quarantined"]:
        yield "accused", str(each)


def check_alarms(events):
    for each in of_kind(events, "calm"):
        for problem in each["problems"]:
            yield "false alarm", f"{each['server']}: {problem}"
    for each in of_kind(events, "surprise"):
        yield "surprise", each["cause"]


def violations(events):
    """Each is a kind and a sentence. There are none if the day went right."""
    checks = check_alarms, check_tokens, check_callers, check_bills
    return [found for check in checks for found in check(events)]


def summary(events):
    offers = [each for each in of_kind(events, "offered") if not each["fresh"]]
    return Counter(
        {
            "faults": len(of_kind(events, "fault")),
            **Counter(f"faults: {each['kind']}" for each in of_kind(events, "fault")),
            "offers of spent tokens": sum(len(t) for o in offers for t in o["outcomes"].values()),
            "of those, accepted at the operator's risk": sum(
                len(each["outcomes"].get("accepted", ())) for each in offers
            ),
            "calls by revoked callers": sum(not each["served"] for each in of_kind(events, "call")),
            "bills settled": len(of_kind(events, "settled")),
        }
    )
