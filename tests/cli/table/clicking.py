"""A person at the browser table, who uses only the mouse."""

import re

LETTERS = str.maketrans("♣♦♥♠", "CDHS")


def settled(page):
    """Waits until the page has had the answer to all that it asked."""
    page.evaluate("queue")


def press(page, name, **options):
    page.get_by_role("button", name=name, exact=True).first.click(**options)
    settled(page)


def click(page, selector):
    page.locator(selector).first.click(position={"x": 7, "y": 12})
    settled(page)


def choose(page, cards):
    for name in cards:
        click(page, f".hand input[value='{name}']:not(:checked)")


def put(page, cards):
    for name in cards:
        card = page.locator(f".picker [value='put {name}']")
        if not card.is_visible():  # a phone shows one suit at a time
            page.check(f".tab:has(+ div [value='put {name}']) input")
        click(page, f".picker [value='put {name}']")


def hand(page):
    return page.locator(".hand input").evaluate_all("cards => cards.map(card => card.value)")


def meld_called(page, zone, name):
    """The number of `the 9s`, `5H-7H`, `the wilds` or `the 9s #3`."""
    if "#" in name:
        return name.partition("#")[2]
    melds = page.locator(f"{zone} button.heap").evaluate_all(
        "melds => melds.map(meld => [meld.value, [...meld.querySelectorAll('.card')]"
        ".map(card => card.textContent)])"
    )
    for order, faces in sorted(melds, key=lambda meld: len(meld[1])):
        cards = [face.translate(LETTERS).replace("\ufe0e", "") for face in faces]
        cards = [card for card in cards if not card.startswith(("2", "Joker"))]
        ranks = {card.rstrip("CDHS") for card in cards}
        own = f"the {ranks.pop()}s" if len(ranks) == 1 else "-".join(cards[:1] + cards[-1:])
        if name == (own or "the wilds"):
            return order.split()[1]
    raise AssertionError(f"no meld is called {name}")


def join(page, zone, words):
    source, target = (meld_called(page, zone, name) for name in words.split(" to "))
    if not page.locator("#joining[open]").count():
        page.click("#joining summary")
    page.select_option("[name=from]", source)
    page.select_option("[name=to]", target)
    press(page, "Join them")


def play_step(page, step):
    verb, _, words = step.partition(" ")
    cards, _, target = words.partition(" to ")
    if verb in ("draw", "capture"):
        click(page, ".stock button" if verb == "draw" else ".pile button")
    elif verb == "take":
        press(
            page, "Pass, and end the deal" if words.startswith("nothing") else "Take the top card"
        )
    elif verb == "join":
        join(page, ".ours", words)
    elif verb in ("meld", "add", "discard"):
        choose(page, cards.split())
        if verb == "add":
            click(page, f"[value='add {meld_called(page, '.ours', target)}']")
        else:
            press(page, "Meld") if verb == "meld" else click(page, ".pile button")
    assert not page.inner_text("#notice"), step


def follow_the_hint(page):
    press(page, "Hint")
    text = page.inner_text("#answer h2 + p b").translate(LETTERS).replace("joker", "JK")[:-1]
    was_laying_down = page.locator("[value=done]").count()
    for step in (text[0].lower() + text[1:]).split("; "):
        play_step(page, step)
    if was_laying_down and page.locator("[value=done]").count():
        press(page, "End the turn")


def record_turn(page, line):
    """Clicks a line of a typed record."""
    name, _, turn = line.partition(": ")
    melds = ".ours" if name.startswith(("me", "partner")) else ".theirs"
    buttons = {"draw": "Drew", "capture": "Captured", "top": "Took the top card", "pass": "Passed"}
    buttons |= {"meld": "Melded", "discard": "Discarded"}
    number = re.match(r"Turn \d+,", page.inner_text("#prompt"))[0]
    for step in turn.split("; "):
        verb, _, words = step.partition(" ")
        cards, _, target = words.partition(" to ")
        if verb == "join":
            join(page, melds, words)
            continue
        (choose if name == "me" and verb != "draw" else put)(page, cards.split())
        if verb == "add":
            click(page, f"[value='add {meld_called(page, melds, target)}']")
        else:
            press(page, buttons[verb])
        assert not page.inner_text("#notice"), (line, step)
    if page.inner_text("#prompt").startswith(number):
        press(page, "Ended the turn with no discard")
