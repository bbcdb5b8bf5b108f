import numpy as np


def gini(labels):
    classes, counts = np.unique(labels, return_counts=True)
    print(classes, counts)
    # Turn the counts into shares, and use the formula.
    return 0.0


def split_gini(x, labels, threshold):
    left = labels[x <= threshold]
    # Add the right side, and weight each by its size.
    return gini(left)


def lowest_gini(x, labels):
    # This tries one threshold. Try all that matter.
    return split_gini(x, labels, np.mean(x))


pets = np.array(["cat", "cat", "dog", "dog"])
print("Gini, should be 0.5:", gini(pets))
