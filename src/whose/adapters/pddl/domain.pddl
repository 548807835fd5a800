; A command is a chain of stages, and only the one that is due can be done. So its steps keep their order,
; and no plan moves a thing, or gives it to somebody, unless the command says so.
(define (domain whose)
  (:requirements :strips :typing)
  (:types item person place stage)
  (:predicates
    (robot_at ?p - place)
    (door ?from - place ?to - place)
    (item_at ?i - item ?p - place)
    (person_at ?h - person ?p - place)
    (holding ?i - item)
    (has ?h - person ?i - item)
    (following ?h - person)
    (due ?s - stage)
    (next ?s - stage ?t - stage)
    (to_pick_up ?s - stage ?i - item)
    (to_hold ?s - stage ?i - item)
    (to_hand_over ?s - stage ?i - item ?h - person)
    (to_put_down ?s - stage ?i - item ?p - place)
    (to_look_at ?s - stage ?i - item)
    (to_arrive ?s - stage ?p - place)
    (to_meet ?s - stage ?h - person)
    (to_follow ?s - stage ?h - person))

  (:action move
    :parameters (?from - place ?to - place)
    :precondition (and (robot_at ?from) (door ?from ?to))
    :effect (and (not (robot_at ?from)) (robot_at ?to)))

  (:action pick_up
    :parameters (?i - item ?p - place ?s - stage ?t - stage)
    :precondition (and (due ?s) (next ?s ?t) (to_pick_up ?s ?i) (robot_at ?p) (item_at ?i ?p))
    :effect (and (not (due ?s)) (due ?t) (not (item_at ?i ?p)) (holding ?i)))

  (:action hold
    :parameters (?i - item ?s - stage ?t - stage)
    :precondition (and (due ?s) (next ?s ?t) (to_hold ?s ?i) (holding ?i))
    :effect (and (not (due ?s)) (due ?t)))

  (:action hand_over
    :parameters (?i - item ?h - person ?p - place ?s - stage ?t - stage)
    :precondition (and (due ?s) (next ?s ?t) (to_hand_over ?s ?i ?h) (robot_at ?p) (person_at ?h ?p) (holding ?i))
    :effect (and (not (due ?s)) (due ?t) (not (holding ?i)) (has ?h ?i) (item_at ?i ?p)))

  (:action put_down
    :parameters (?i - item ?p - place ?s - stage ?t - stage)
    :precondition (and (due ?s) (next ?s ?t) (to_put_down ?s ?i ?p) (robot_at ?p) (holding ?i))
    :effect (and (not (due ?s)) (due ?t) (not (holding ?i)) (item_at ?i ?p)))

  (:action look_at
    :parameters (?i - item ?p - place ?s - stage ?t - stage)
    :precondition (and (due ?s) (next ?s ?t) (to_look_at ?s ?i) (robot_at ?p) (item_at ?i ?p))
    :effect (and (not (due ?s)) (due ?t)))

  (:action arrive
    :parameters (?p - place ?s - stage ?t - stage)
    :precondition (and (due ?s) (next ?s ?t) (to_arrive ?s ?p) (robot_at ?p))
    :effect (and (not (due ?s)) (due ?t)))

  (:action meet
    :parameters (?h - person ?p - place ?s - stage ?t - stage)
    :precondition (and (due ?s) (next ?s ?t) (to_meet ?s ?h) (robot_at ?p) (person_at ?h ?p))
    :effect (and (not (due ?s)) (due ?t)))

  (:action follow
    :parameters (?h - person ?p - place ?s - stage ?t - stage)
    :precondition (and (due ?s) (next ?s ?t) (to_follow ?s ?h) (robot_at ?p) (person_at ?h ?p))
    :effect (and (not (due ?s)) (due ?t) (following ?h))))
