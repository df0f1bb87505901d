"""The costliest legal request of each of the toll's RPCs. See `Asker` in test_sieges.py."""

import time

from servers import eventually
from target import FULL, PAGE, expect
from toll_target import (
    CENTRE,
    DAY,
    MOST_TOKENS,
    OVERDUE,
    READER,
    RUNNING,
    SETTLING,
    import_vehicles,
    sha256,
    tariff,
    unit_key,
    vehicle_rows,
    widest_tariff,
    with_forgeries,
)

PASSAGE, NO_TOKEN, UPHELD, CORRECTION, ACCEPTED = 1, 4, 2, 6, 1
LONGEST_REASON = "r" * 2000
RUDE = {"unit_key": unit_key("RUDE")}


def fleet(_target, ask, client):
    service = "OperatorService"
    results = ask(f"{service}/ImportVehicles", rows=vehicle_rows("MANY")).results
    expect({each.added for each in results}, {True}, "whether the vehicles were added")
    (code,) = import_vehicles(client, ["NEW"])
    ask.as_stranger("RegistrationService/Enrol", code=code, unit_key=unit_key("NEW"))
    ask(f"{service}/ListVehicles", **PAGE)
    ask(f"{service}/ListAccounts", search="nobody", **PAGE)
    ask(f"{service}/UpdateAccount", account="rude", holder="h" * 200)
    entry = {"account": "rude", "amount": 1, "reference": "r" * 64, "reason": LONGEST_REASON}
    ask(f"{service}/PostEntry", kind=CORRECTION, **entry)
    ask(f"{service}/EndVehicle", vehicle=results[0].vehicle.id, lost=True, replace=True)


def registration(target, ask, client):
    service = "RegistrationService"
    terms = {"suite": "rsa", "end_time": target.today + 11 * DAY, "tariff": tariff()}
    period = client("OperatorService/AnnouncePeriod", name="rsa", **terms).period.number
    ask.as_stranger(f"{service}/GetUnit", **RUDE)
    blinded = [b"\1" * 384] * MOST_TOKENS
    issued = ask.as_stranger(
        f"{service}/IssueTokens", **RUDE, period=period, blinded_messages=blinded
    )
    expect(len(issued.blind_signatures), MOST_TOKENS, "the signatures")
    ask.as_stranger(f"{service}/ListIssuances", **RUDE, period=period, **PAGE)
    # Each of these has the toll sign a receipt, and each of the others has it check one.
    holding = {"period": period, "count": MOST_TOKENS}
    given = ask.as_stranger(f"{service}/PresentReceipts", **RUDE, holdings=[holding] * 256).receipts
    padded = {"body": issued.receipt.body + b"\x7a\0" * (FULL // 512 - 200), "signature": bytes(64)}
    ask.as_stranger(f"{service}/PresentReceipts", **RUDE, receipts=[padded] * 256)
    expect(len(given), 257, "the receipts, with that of the enrolment")


def roadside(target, ask, client):
    """Each passage is judged against the widest tariff, and each broadcast is genuine."""

    def upload(records):
        numbered = [{"sequence": next(numbers), "kind": PASSAGE, **each} for each in records]
        request = {"reader": "gate", "queue_id": b"q", "clock_time": int(time.time())}
        return ask.as_caller(target.reader, "VerifyService/Upload", **request, records=numbered)

    numbers, now = iter(range(1, 10 * MOST_TOKENS)), int(time.time())
    suspect = {"position": CENTRE, "suspicion": NO_TOKEN, "plate": "RUDE", "seen_class": "car"}
    upload([{**suspect, "time": now - 60 * i} for i in range(3)])
    results = upload(
        [{**suspect, "time": now, "broadcasts": [each.broadcast(now)]} for each in target.held]
    ).results
    expect({each.verdicts[0] for each in results}, {ACCEPTED}, "the verdicts")

    service = "OperatorService"
    (case,) = ask(f"{service}/SearchCases", **PAGE).cases
    ask(f"{service}/GetCase", case_id=case.id)
    ask(f"{service}/DecideCase", case_id=case.id, decision=UPHELD, reason=LONGEST_REASON)
    ask.as_stranger("PaymentService/ListCases", **RUDE, **PAGE)
    ask.as_stranger("PaymentService/ContestCase", **RUDE, case_id=case.id, objection=LONGEST_REASON)
    ask(f"{service}/VoidResults", reader="gate", start_time=now - DAY, end_time=now + DAY)
    ask(f"{service}/ReleaseReader", reader="gate")

    key = {"role": READER, "api_key_digest": sha256(target.reader.api_key.encode())}
    admission = ask(f"{service}/PutCaller", name="gate", **key, replace=True).admission
    readmit = target.rpcs["VerifyService/Readmit"].request().admission.FromString(admission)
    ask.as_caller(target.reader, "VerifyService/Readmit", admission=readmit)
    ask(f"{service}/ListCallers", **PAGE)
    ask(f"{service}/DeleteCaller", name="gate")
    (lost,) = client(f"{service}/ListVehicles", plate="LOST").vehicles
    taken = ask.as_stranger("PaymentService/SurrenderTokens", **target.largest_surrender())
    expect(taken.surrendered, MOST_TOKENS // 2, "the surrendered tokens")
    ask(f"{service}/GetLoss", vehicle=lost.id)


def payment(target, ask, _client):
    service, tokens = "PaymentService", with_forgeries(target.returns)
    ask.as_stranger(f"{service}/ReturnTokens", **RUDE, period=SETTLING, tokens=tokens)
    bill = ask.as_stranger(f"{service}/Settle", **RUDE, period=SETTLING).bill
    expect((bill.refunded, bill.invalid), (MOST_TOKENS // 2,) * 2, "the refunded and the invalid")
    ask.as_stranger(f"{service}/GetStatement", **RUDE, **PAGE)
    ask("OperatorService/GetAccount", account="rude", **PAGE)
    ask("OperatorService/ListEntries", **PAGE)


def periods(target, ask, _client):
    service = "OperatorService"
    terms = {"end_time": target.today + 377 * DAY, "tariff": widest_tariff(classes=16)}
    ask(f"{service}/AnnouncePeriod", name="longest", **terms)
    ask(f"{service}/LowerTariff", period=RUNNING, tariff=widest_tariff(price=3))
    ask(f"{service}/ListPeriods", **PAGE)
    ask(f"{service}/GetPeriod", period=RUNNING)
    ask(f"{service}/ClosePeriod", period=OVERDUE)
    ask(f"{service}/GetStatus")
    page = ask.as_stranger("ScheduleService/GetSchedule", start=1)
    held = {"list_key": page.list_key, "start": 1, "entries": page.entries}
    ask.as_stranger("ScheduleService/RestoreSchedule", **held, signature=page.signature)


def recovery(target, ask, _client):
    """Last, and by the one operator that a recovery does not hold."""
    service, admin = "OperatorService", target.server.admin
    ask.as_caller(admin, f"{service}/BeginRecovery", reason=LONGEST_REASON)
    ask.as_caller(admin, f"{service}/ConfirmOperators", names=["rude"] * 4096)
    ask(f"{service}/GetRecovery", **PAGE)
    ask(f"{service}/EndRecovery")
    eventually(target.server.is_ready, "the toll has seen that its recovery is over")


SCRIPTS = [fleet, registration, roadside, payment, periods, recovery]
