"""A tree of one split has two leaves, so it can name only two of the three species."""

from sklearn.tree import DecisionTreeClassifier

model = DecisionTreeClassifier(max_depth=1, random_state=0)
