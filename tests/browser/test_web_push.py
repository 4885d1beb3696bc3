"""From the settings page to a notification. Only the browser's link to its service is faked."""

import json
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils.http import urlsafe_base64_encode as encode
from playwright.sync_api import expect

from tests.browser.helpers import FLAGS, WHOLE_CHROMIUM, press, shows, worker_in_charge
from tests.push_service import Device, running_service
from tests.server import eventually

# The real `subscribe` would call Google, so every page gets this one, which asks the test.
PUSH_MANAGER = """
PushManager.prototype.getSubscription = async () => {
  const { endpoint, ...keys } = JSON.parse(localStorage.subscription ?? "{}");
  const unsubscribe = async () => delete localStorage.subscription;
  return endpoint ? { toJSON: () => ({ endpoint, keys }), unsubscribe } : null;
};
PushManager.prototype.subscribe = async function ({ applicationServerKey }) {
  localStorage.subscription = JSON.stringify(await newDevice([...applicationServerKey]));
  return this.getSubscription();
};
"""
SHOWN = """async () => (await registration.getNotifications()).map(({ title }) => title)"""
# Drawing is asynchronous, so the list is asked for only once it has ended.
NOTE_DRAWING = """() => {
  const show = ServiceWorkerRegistration.prototype.showNotification.bind(registration);
  self.drawn = false;
  registration.showNotification = (...all) => show(...all).then(() => { self.drawn = true; });
}"""
# A script cannot make the click that lets a worker open a window, so the address is caught.
CLICK = """async () => {
  const [notification] = await registration.getNotifications();
  return new Promise((resolve, reject) => {
    setTimeout(reject, 10000);
    clients.openWindow = resolve;
    const click = new NotificationEvent("notificationclick", { notification });
    click.waitUntil = () => {};
    dispatchEvent(click);
  });
}"""
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Mobile Safari/604.1"


@pytest.fixture(scope="module")
def chromium(chromium):
    if WHOLE_CHROMIUM is None:
        pytest.skip("there is only Chromium's headless shell, which shows no notifications")
    options = {"executable_path": WHOLE_CHROMIUM, "args": FLAGS}
    with closing(chromium.browser_type.launch(**options)) as browser:
        yield browser


@pytest.fixture
def service():
    with running_service() as running:
        yield running


@pytest.fixture
def site(launch, service):
    return launch(OPENPHASE_PUSH_SERVICES=service.origin)


@pytest.fixture
def settings_page(site, service, browse):
    def open_page(new_device=service.new_device, script="", **options):
        page = browse(site, "marta", **{"permissions": ["notifications"], **options})
        worker_in_charge(page)
        page.expose_function("newDevice", lambda key: new_device(encode(bytes(key))).fields)
        page.add_init_script(PUSH_MANAGER + script)
        page.goto("/me/")
        return page

    return open_page


def says(page, text):
    expect(page.locator("#push").get_by_text(text)).to_be_visible()


def deliver(page, site, message):
    """Hands the worker what the stand-in decrypted, as the browser's own push client would."""
    tools, found = page.context.new_cdp_session(page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda e: found.extend(e["registrations"]))
    tools.send("ServiceWorker.enable")
    eventually(lambda: page.title() and found)  # Events arrive only during a call.
    push = {"registrationId": found[0]["registrationId"], "data": json.dumps(message)}
    [worker] = page.context.service_workers
    worker.evaluate(NOTE_DRAWING)
    tools.send("ServiceWorker.deliverPushMessage", {"origin": site.url, **push})
    eventually(lambda: worker.evaluate("drawn"))


def test_my_move_is_shown_opens_its_form_and_goes_when_i_sign_out(site, service, settings_page):
    marta, scene = settings_page(), site.demo["wind"]["scene"]
    press(marta, "Turn on for this device")
    says(marta, "Push is on for this device")
    assert Axe().run(marta).response["violations"] == []
    site.play_as("ferryman").submit(f"{scene}?open=rewind-0-0", "rewind", reason="Again")
    [phone], [worker] = service.devices.values(), marta.context.service_workers
    [message] = eventually(lambda: [m for m in phone.messages if "Your move" in m["title"]])
    deliver(marta, site, message)
    assert eventually(lambda: worker.evaluate(SHOWN)) == [message["title"]]

    marta.goto(worker.evaluate(CLICK))
    expect(marta.locator("form[name=declare]")).to_be_visible()
    eventually(lambda: not worker.evaluate(SHOWN))

    deliver(marta, site, message)
    eventually(lambda: worker.evaluate(SHOWN))
    marta.goto("/me/")
    press(marta, "Sign out")
    eventually(lambda: not worker.evaluate(SHOWN))
    assert site.count("pushsubscription") == 0


def test_it_can_be_turned_off_and_on_again(site, settings_page):
    marta = settings_page()
    press(marta, "Turn on for this device")
    press(marta, "Turn off")
    says(marta, "Turn on for this device")
    assert site.count("pushsubscription") == 0
    press(marta, "Turn on for this device")
    says(marta, "Push is on for this device")
    marta.evaluate("() => delete localStorage.subscription")  # The browser has lost it.
    marta.reload()
    says(marta, "Turn on for this device")


def test_a_browser_that_cannot_have_it_is_told_why(site, settings_page):
    no_push = "delete window.PushManager;"
    for options, reason in (
        ({"script": no_push, "user_agent": IPHONE}, "Add to Home Screen"),
        ({"script": no_push}, "This browser cannot get push"),
        ({"permissions": []}, "Notifications from this site are blocked"),
    ):
        page = settings_page(**options)
        says(page, reason)
        expect(page.get_by_text("Turn on for this device")).to_be_hidden()


def test_a_service_that_is_not_listed_or_does_not_answer_is_explained(site, settings_page):
    with running_service() as unlisted:
        marta = settings_page(lambda key: Device(unlisted.origin))
        press(marta, "Turn on for this device")
        shows(marta, "does not send to this browser's push service", "#push [role=alert]")
    marta.evaluate("() => { window.newDevice = () => Promise.reject(new Error()); }")
    press(marta, "Turn on for this device")
    shows(marta, "could not reach its push service", "#push [role=alert]")
    assert site.count("pushsubscription") == 0
