"""Names that hide who is who. They come from the course's secret, and differ for each task."""

import random
from itertools import product

from courseware.assessments.models import Assessment
from courseware.bank.models import Task

_SHADES = """Amber Azure Bronze Cedar Cobalt Copper Coral Crimson Dusky Emerald Flint Golden Hazel
Indigo Ivory Jade Lilac Maple Misty Mossy Ochre Olive Opal Pearl Ruby Russet Saffron Scarlet Silver
Slate Teal Violet"""
_CREATURES = """Avocet Badger Bison Crane Curlew Dolphin Falcon Finch Gazelle Gecko Hare Heron Ibex
Jaguar Kestrel Koala Lark Lynx Marten Narwhal Ocelot Orca Osprey Otter Owl Panda Plover Puffin Raven
Swift Tapir Wren"""
_NAMES = [" ".join(pair) for pair in product(_SHADES.split(), _CREATURES.split())]


class Aliases:
    def __init__(self, assessment: Assessment, task: Task) -> None:
        seed = assessment.course.seed("alias", assessment.slug, task.slug, bits=128)
        self._names = random.Random(seed).sample(_NAMES, len(_NAMES))

    def of(self, number: int) -> str:
        """No two numbers share one."""
        rounds, position = divmod(number, len(self._names))
        return f"{self._names[position]} {rounds + 1}" if rounds else self._names[position]
