(** The terms that the statements of Theorems.v use, beyond the rules. Most are those of docs/proofs.md. *)

Require Export Arith Permutation Sorted Game.

(** (B;S) and (B;S)H. *)
Notation cold B S := (Position B S Cold).
Notation hot B S := (Position B S Hot).

(** |A|. *)
Fixpoint sticks (A : rows) : nat :=
  match A with [] => 0 | n :: rest => n + sticks rest end.

(** The XOR of all rows. *)
Fixpoint xor (A : rows) : nat :=
  match A with [] => 0 | n :: rest => Nat.lxor n (xor rest) end.

Definition nonempty (A : rows) : rows := filter (fun n => 0 <? n) A.

(** Equal but for their order and their empty rows. *)
Definition same_rows (A A' : rows) : Prop := Permutation (nonempty A) (nonempty A').

(** The rows S can be grouped so that the groups' sums are the rows B. *)
Definition packed (B S : rows) : Prop :=
  exists groups : list rows, same_rows (concat groups) S /\ map sticks groups = B.

(** B' is B with each row kept, cut or emptied. *)
Definition shortening (B' B : rows) : Prop := Forall2 le B' B.

Definition plain (B S : rows) : Prop :=
  forall B', shortening B' B -> null (cold B' S) -> packed B' S.

Definition power_of_two (w : nat) : Prop := exists e, w = 2 ^ e.

(** Some rows of R, perhaps none or all, sum to n. *)
Definition some_sum_to (R : rows) (n : nat) : Prop :=
  exists chosen others, Permutation (chosen ++ others) R /\ sticks chosen = n.

(** A census counts each position in one form: with its rows in rising order, and none empty. *)
Definition tidy (A : rows) : Prop := Sorted le A /\ ~ In 0 A.

(** Exactly n tidy positions (B;S) of this total have the property. *)
Definition count_is (total : nat) (property : rows -> rows -> Prop) (n : nat) : Prop :=
  exists found : list (rows * rows),
    length found = n /\ NoDup found /\
    forall B S, In (B, S) found <-> (tidy B /\ tidy S /\ sticks B + sticks S = total) /\ property B S.

(** A line of data/expected/census.csv. *)
Definition census_line (total positions cold_null hot_null : nat) : Prop :=
  count_is total (fun _ _ => True) positions /\
  count_is total (fun B S => null (cold B S)) cold_null /\
  count_is total (fun B S => null (hot B S)) hot_null.
