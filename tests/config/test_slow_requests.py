import re

from config.server.slow_requests import PASSWORD_ROUTES, WAITING_ROUTES, route_of
from tests.promises.world import World, body_of, routes


def test_every_form_that_asks_for_a_password_takes_its_turn(db):
    world = World().plant()
    asking = {
        address
        for name, (address, *_) in world.addresses().items()
        for role in ("nobody", "owner")
        if re.search(r'<input[^>]*type="password"', body_of(world.people[role].get(address)))
    }
    assert len(asking) >= 6
    assert set(map(route_of, asking)) <= PASSWORD_ROUTES | WAITING_ROUTES


def test_the_routes_that_take_turns_exist():
    assert {name for name, _route in routes()} >= PASSWORD_ROUTES | WAITING_ROUTES
