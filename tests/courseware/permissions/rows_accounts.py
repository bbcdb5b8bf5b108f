from tests.courseware.permissions.table import ANYONE, SIGNED_IN, STAFF, Row

NOBODY = frozenset()  # while no provider is set; tests/courseware/accounts tries them with one


def nothing(scene):
    return []


ROWS = [
    Row("second_factor", ANYONE, nothing),
    Row("change_password", SIGNED_IN, nothing),
    Row("two_factor_on", STAFF | {"outsider"}, nothing),
    Row("two_factor_off", SIGNED_IN, nothing),
    Row("recovery_codes", SIGNED_IN, nothing),
    Row("oidc_connect", SIGNED_IN, nothing),
    Row("oidc_disconnect", SIGNED_IN, nothing),
    *(
        Row(f"oidc_{name}", NOBODY, nothing)
        for name in ("start", "confirm", "link", "return", "courses")
    ),
]
