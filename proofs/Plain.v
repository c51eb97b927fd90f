(** The three lemmas of the hardness proof: Last row, Distinct answers and One more row. *)

Require Export Packing Xor.

(** Last row, in the form in which it is used. *)
Lemma null_without_last_row B s r : null (cold B [s; r]) -> 0 < r -> exists B', take B B' /\ xor B' = s.
Proof.
  intros H Hr. destruct (answer_to _ _ [s; 0] H) as (B' & ? & Hnull); [now apply take_tail, take_head|].
  exists B'. split; [easy|]. apply null_beside_one_row. reordering Hnull.
Qed.

Lemma last_row B s r : (forall B', take B B' -> xor (s :: B') <> 0) -> 0 < r -> non_null (cold B [s; r]).
Proof.
  intros H Hr. apply non_null_iff. intros (B' & Htake & <-)%null_without_last_row; [|easy].
  apply (H B' Htake), Nat.lxor_nilpotent.
Qed.

Lemma distinct_answers B S p q : null (cold B (p :: S)) -> null (cold B (q :: S)) -> p = q.
Proof.
  intros Hp Hq. destruct (Nat.lt_trichotomy p q) as [?|[?|?]]; [exfalso|easy|exfalso].
  - apply (null_move _ (hot B (p :: S)) Hq); auto using spicy_move, take_head, null_when_hot.
  - apply (null_move _ (hot B (q :: S)) Hp); auto using spicy_move, take_head, null_when_hot.
Qed.

Lemma plain_same_rows B S S' : plain B S -> same_rows S S' -> plain B S'.
Proof.
  intros H Hsame B' Hshort Hnull. apply packed_same_rows with S; [|easy]. apply H; [easy|reordering Hnull].
Qed.

Lemma one_more_row B S r : plain B S -> plain B (r :: S).
Proof.
  intros H. assert (H0 : plain B (0 :: S)) by (apply (plain_same_rows _ _ _ H); reorder).
  destruct (Nat.eq_0_gt_0_cases r) as [->|Hr]; [easy|]. intros B' Hshort Hnull.
  destruct (answer_to _ _ _ Hnull (take_head _ _ S Hr)) as (B'' & Htake & Hanswer).
  apply H0 in Hanswer; [|now apply shortening_take with B'].
  destruct Htake as [before u u' after _].
  assert (Hpacked : packed (before ++ (r + u') :: after) (r :: S)).
  { apply packed_put, (packed_same_rows _ _ _ Hanswer). reorder. }
  replace u with (r + u'); [easy|]. apply packing in Hpacked.
  apply (completion_unique (before ++ after) (r :: S)); [reordering Hpacked|reordering Hnull].
Qed.

Lemma more_rows B S R : plain B S -> plain B (S ++ R).
Proof.
  intros H. induction R as [|r R IH]; [now rewrite app_nil_r|].
  apply (plain_same_rows _ _ _ (one_more_row _ _ r IH)). reorder.
Qed.
