from tests.courseware.permissions.table import SIGNED_IN, Row

ROWS = [Row("api_tokens", SIGNED_IN, lambda scene: [])]
