; A domain of somebody's own: named robots, with one gripper each.
(define (domain tiago)
  (:requirements :strips :typing)
  (:types robot room thing human)
  (:predicates
    (at ?r - robot ?p - room)
    (connected ?a - room ?b - room)
    (lies ?t - thing ?p - room)
    (sits ?h - human ?p - room)
    (free ?r - robot)
    (charged ?r - robot)
    (grips ?r - robot ?t - thing)
    (got ?h - human ?t - thing))

  (:action drive
    :parameters (?r - robot ?a - room ?b - room)
    :precondition (and (charged ?r) (at ?r ?a) (connected ?a ?b))
    :effect (and (not (at ?r ?a)) (at ?r ?b)))

  (:action grasp
    :parameters (?r - robot ?t - thing ?p - room)
    :precondition (and (at ?r ?p) (lies ?t ?p) (free ?r))
    :effect (and (not (lies ?t ?p)) (not (free ?r)) (grips ?r ?t)))

  (:action give
    :parameters (?r - robot ?t - thing ?h - human ?p - room)
    :precondition (and (at ?r ?p) (sits ?h ?p) (grips ?r ?t))
    :effect (and (not (grips ?r ?t)) (free ?r) (got ?h ?t))))
