"""The table's pages as a browser reads and sends their forms, with no browser and no socket."""

import io
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

from simkit_analysis.sitting.play import SittingRequest
from simkit_cli.table.app import application
from simkit_cli.table.saved_work import kind_in
from simkit_cli.table.session import BackgroundJob
from simkit_cli.table.sessions import SessionStore


class Page(HTMLParser):
    """`fields` are what its form would send, `orders` its buttons, and `cards` can be chosen."""

    def __init__(self, text):
        super().__init__()
        self.fields, self.orders, self.cards, self.ticks = MultiDict(), [], [], []
        self.text, self.notice, self._tag, self._select = text, "", {}, None
        self.words = ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self._tag = given = dict(attributes, tag=tag)
        name = given.get("name")
        if tag == "button":
            self.orders.append(given.get("value", ""))
        elif tag == "select":
            self._select = name
        elif name == "card":
            self.cards.append(given["value"])
        elif given.get("type") == "checkbox":
            self.ticks.append(name)
            self.fields.update({name: "on"} if "checked" in given else {})
        elif tag == "input" and given.get("type") not in ("file", "radio"):
            self.fields.add(name, given["value"])

    def handle_data(self, data):
        self.words += data
        given, self._tag = self._tag, {}
        if given.get("id") == "notice":
            self.notice = data.strip()
        elif given.get("tag") == "textarea":
            self.fields["text"] = data
        elif given.get("tag") == "option" and (
            "selected" in given or self._select not in self.fields
        ):
            self.fields[self._select] = given.get("value", data)


class Visitor:
    def __init__(self, pool):
        self.pool = pool
        self.store = SessionStore(pool, "random", "random")
        self.store.warming = BackgroundJob(lambda _: None)
        app = application(self.store)
        app.testing = True  # so that a traceback is raised here
        self._client = app.test_client()

    @property
    def session(self):
        return self.store.sessions[int(self._address[1:]) - 1]

    @property
    def saved(self):
        return (self.session.folder / kind_in(self.session.folder).FILE).read_text(encoding="utf-8")

    def _post(self, address, form):
        answer = self._client.post(address, data=form, follow_redirects=True)
        assert answer.status_code in (200, 422), Page(answer.text).notice
        if answer.status_code == 422:
            return Page(answer.text).notice
        self._address, self.page = answer.request.path, Page(answer.text)
        return ""

    def first_page(self):
        return Page(self._client.get("/").text)

    def press_on_first_page(self, order, **fields):
        return self._post("/", {"order": order, **fields})

    def begin(self, order, game):
        assert not self._post("/", {"order": order, "game": game})

    def deal(self, game, seed, match=False, **rules):
        self.store.begin_game(
            SittingRequest(
                game, rules=rules, against="random", partner="random", match=match, seed=seed
            )
        )
        self._go_to_the_newest()

    def upload(self, text):
        """Returns any refusal."""
        return self._post("/", {"order": "load", "file": (io.BytesIO(text.encode()), "mine")})

    def reopen(self, folder):
        self.store.reopen(folder)
        self._go_to_the_newest()

    def _go_to_the_newest(self):
        self._address = f"/{len(self.store.sessions)}"
        self.reload()

    def reload(self):
        answer = self._client.get(self._address)
        self.page = Page(answer.text)
        assert answer.status_code == 200, self.page.notice

    def press(self, order, **changes):
        """Returns any refusal. A change is a field's value, or a list of them."""
        form = self.page.fields.copy()
        for name, value in {"order": order, **changes}.items():
            form.setlist(name, value if isinstance(value, list) else [value])
        return self._post(self._address, form)

    def click(self, *orders):
        for order in orders:
            assert not self.press(order), order
