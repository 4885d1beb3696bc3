"""Reading pages as a browser without JavaScript would."""

import re
from html.parser import HTMLParser


class Form:
    def __init__(self, attrs):
        self.name, self.action, self.method = (
            attrs.get("name"),
            attrs.get("action"),
            attrs.get("method"),
        )
        self.fields = {}

    def add(self, name, value):
        self.fields.setdefault(name, []).append(value)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.forms, self.articles, self.by_id, self._words = source, [], [], {}, []
        self._form = self._select = self._textarea = None
        self._has_choice = False
        self.feed(source)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        attrs = dict(attributes)
        name = attrs.get("name")
        self.by_id[attrs.get("id")] = attrs
        if tag == "article":
            self.articles.append(attrs)
        elif tag == "form":
            self._form = Form(attrs)
            self.forms.append(self._form)
        elif self._form and tag == "input" and name and attrs.get("type") != "file":
            if attrs.get("type") not in ("checkbox", "radio"):
                self._form.add(name, attrs.get("value") or "")
            elif "checked" in attrs:
                self._form.add(name, attrs.get("value", "on"))
        elif self._form and tag == "textarea" and name:
            self._textarea = name
            self._form.fields[name] = [""]
        elif self._form and tag == "select":
            self._select, self._has_choice = name, False
        elif tag == "option" and self._select:
            if not self._has_choice:
                self._form.add(self._select, attrs.get("value"))
            elif "selected" in attrs:
                self._form.fields[self._select][-1] = attrs.get("value")
            self._has_choice = True

    def handle_data(self, data):
        self._words.append(data)
        if self._textarea:
            self._form.fields[self._textarea] = [data.removeprefix("\n")]
        elif self._select and self._has_choice and self._form.fields[self._select][-1] is None:
            self._form.fields[self._select][-1] = data.strip()

    def handle_endtag(self, tag):
        if tag in ("form", "select", "textarea"):
            setattr(self, f"_{tag}", None)

    def form(self, name=None):
        """With no name, the page's first form."""
        found = [form for form in self.forms if name in (None, form.name)]
        assert found, (
            f"no {name} form among {[form.name for form in self.forms]}: {self.text[-900:]}"
        )
        return found[0]

    def has_form(self, name):
        return any(form.name == name for form in self.forms)

    def count(self, kind):
        return sum(article["data-kind"] == kind for article in self.articles)


class Visitor:
    """What the Django test client and a real HTTP client share: pages and their forms."""

    def page(self, url):
        response = self.get(url)
        assert response.status_code == 200, (url, response.status_code)
        return Page(response.text)

    def send(self, form, url="", **values):
        fields = {
            name: value for name, value in {**form.fields, **values}.items() if value is not None
        }
        return self.post(form.action or url, fields)

    def attempt(self, url, name=None, /, **values):
        return self.send(self.page(url).form(name), url, **values)

    def sample_sheet(self, home):
        """The form of a new character, once *Start from a sample* has been pressed."""
        url = f"{home}characters/new/"
        form = Page(self.attempt(url, "sheet", sample="1").text).form("sheet")
        form.action = url
        return form

    def submit_sample(self, home, **values):
        return self._follow(self.send(self.sample_sheet(home), **values), "")

    def submit(self, url, name=None, /, **values):
        """Fill in a form as rendered, agree if it asks again, and return where it leads."""
        return self._follow(self.attempt(url, name, **values), url)

    def configure(self, home, **values):
        """Saves each setting on the page of the settings that has it."""
        for url in self.settings_pages(home):
            page = self.page(url)
            if here := {n: values.pop(n) for n in list(values) if f'name="{n}"' in page.source}:
                self._follow(self.send(page.form(), url, **here), url)
            if not values:
                return
        raise AssertionError(f"no page of the settings has {values}")

    def settings_pages(self, home):
        source = self.page(f"{home}settings/").source
        return list(dict.fromkeys(re.findall(r'href="(/c/\d+/settings/[^"]*)"', source)))

    def _follow(self, response, url):
        if response.status_code == 200 and (asked := Page(response.text)).has_form("confirm"):
            response = self.send(asked.form("confirm"), url)
        assert response.status_code == 302, Page(response.text).text[-1500:]
        return response.headers["Location"].partition("#")[0]
