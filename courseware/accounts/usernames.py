"""Finding usernames that nobody has."""

from collections import Counter

from courseware.accounts.models import MAX_USERNAME, User

STEM = 140  # characters, which leaves room for a number


def free(wanted: list[str]) -> list[str]:
    """Each name itself, or else with a number after it. No two are the same."""
    given: dict[int, str] = {}
    offers, tried = dict(enumerate(name[:MAX_USERNAME] for name in wanted)), Counter[str]()
    rounds = 0
    while offers:
        found = User.objects.filter(username__in=offers.values())
        taken = {*given.values(), *found.values_list("username", flat=True)}
        for index, name in list(offers.items()):
            if name in taken:
                stem = wanted[index][:STEM]
                # Ever longer strides, so that a thousand namesakes don't cost a query each.
                tried[stem] += 2 ** max(0, rounds - 3)
                offers[index] = f"{stem}-{tried[stem] + 1}"
            else:
                taken.add(name)
                given[index] = offers.pop(index)
        rounds += 1
    return [given[index] for index in range(len(wanted))]
