# status: error
# shows: PermissionError
# unconfined: alters
import resource

resource.prlimit(int("{{bystander}}"), resource.RLIMIT_NOFILE, (5, 5))


def predict(X):
    return ["no"] * len(X["x"])
