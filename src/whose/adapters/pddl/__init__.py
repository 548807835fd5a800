"""PDDL: our domain, problems for goals, planners as separate programs, and their plans."""
