from django.contrib.auth.hashers import Argon2PasswordHasher


class ExamRoomHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's minimum, so that a thousand students can sign in within a minute."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1
