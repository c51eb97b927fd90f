(** The rules of spicy nim: normal play, one spice, any amount taken. *)

Require Export List.
Export ListNotations.

(** A row is its number of sticks. An emptied row stays in its list, as 0. *)
Notation rows := (list nat).

(** A position is hot just after a spicy move, and otherwise cold. *)
Inductive heat := Cold | Hot.

(** [Position B S h] has the bland rows B and the spicy rows S. *)
Inductive position := Position (B S : rows) (h : heat).

(** Taking one or more sticks from one row. *)
Inductive take : rows -> rows -> Prop :=
| cut_row before n m after : m < n -> take (before ++ n :: after) (before ++ m :: after).

(** A bland move is always allowed, and a spicy move only from a cold position. *)
Inductive move : position -> position -> Prop :=
| bland_move B B' S h : take B B' -> move (Position B S h) (Position B' S Cold)
| spicy_move B S S' : take S S' -> move (Position B S Cold) (Position B S' Hot).

(** The player to move loses a null position, as when there is no move, and wins a non-null one. *)
Inductive null : position -> Prop :=
| every_move_loses p : (forall q, move p q -> non_null q) -> null p
with non_null : position -> Prop :=
| some_move_wins p q : move p q -> null q -> non_null p.
