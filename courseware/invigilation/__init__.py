"""Holding an exam: who may reach what while it runs, and exams on paper."""
