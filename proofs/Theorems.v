(** What is machine-checked, under the names of docs/proofs.md.

    To see what these statements mean, read Game.v and Terms.v. The other files hold only proofs, and the solver.
    A new row is written at the front of its list, which loses nothing, by [order_and_empty_rows].
    Numbers are natural unless they are marked Z, and a difference of natural numbers stops at 0. *)

Require Import ZArith Terms.
Require Census BinPacking.
Import Rows.

(** * The game *)

Theorem one_outcome p : (null p \/ non_null p) /\ ~ (null p /\ non_null p).
Proof. split; [apply Outcomes.null_or_non_null|]. intros []. now apply (Outcomes.not_both p). Qed.

Theorem order_and_empty_rows B S B' S' h :
  same_rows B B' -> same_rows S S' -> null (Position B S h) <-> null (Position B' S' h).
Proof. intros ? ?. split; intros Hnull; apply (Outcomes.null_same_rows _ _ _ _ _ Hnull); reorder. Qed.

Theorem solver_agrees p : Solver.is_null p = true <-> null p.
Proof. apply Solver.is_null_true. Qed.

Theorem three_positions :
  null (cold [2; 9] [6; 4]) /\ non_null (cold [2; 8] [6; 4]) /\ null (cold [2; 5] [3; 1]).
Proof.
  split; [apply solver_agrees|split; [apply Solver.is_null_false|apply solver_agrees]]; now vm_compute.
Qed.

(** The columns are the total, its positions, and how many are null when cold and when hot. *)
Theorem census :
  census_line 0   1  1   1 /\
  census_line 1   2  0   1 /\
  census_line 2   5  2   4 /\
  census_line 3  10  0   5 /\
  census_line 4  20  6  15 /\
  census_line 5  36  0  20 /\
  census_line 6  65 17  48 /\
  census_line 7 110  0  59 /\
  census_line 8 185 38 131.
Proof. repeat simple apply conj; apply Census.census_by_solver; now vm_compute. Qed.

(** * The foundations *)

Theorem eat_the_spice B S :
  (sticks S > sticks B -> non_null (cold B S)) /\ (sticks S >= sticks B -> null (hot B S)).
Proof. apply Foundations.eat_the_spice. Qed.

Theorem cancellation B S k h : null (Position (k :: B) (k :: S) h) <-> null (Position B S h).
Proof. apply Foundations.cancellation. Qed.

Theorem completion A S : exists F,
  (forall n, null (cold (n :: A) S) <-> n = F) /\
  sticks S - sticks A <= F <= sticks S + sticks A /\
  (forall n, n > F -> non_null (hot (n :: A) S)).
Proof.
  destruct (Foundations.completion_exists A S) as (F & ? & HF). exists F. split; [|split].
  - split; [eauto using Foundations.completion_unique|now intros ->].
  - apply Foundations.null_sticks in HF. count_sticks.
  - intros n. now apply Foundations.longer_than_completion.
Qed.

Theorem packing B S : packed B S -> null (cold B S).
Proof. apply Packing.packing. Qed.

Theorem one_spicy_row B S : length (nonempty S) <= 1 -> null (cold B S) <-> xor (B ++ S) = 0.
Proof. apply Xor.one_spicy_row. Qed.

(** * The reductions *)

Theorem last_row B s :
  (forall B', take B B' -> xor (s :: B') <> 0) -> forall r, r > 0 -> non_null (cold B [s; r]).
Proof. auto using Plain.last_row. Qed.

Theorem distinct_answers B S p q : null (cold B (p :: S)) -> null (cold B (q :: S)) -> p = q.
Proof. apply Plain.distinct_answers. Qed.

Theorem one_more_row B S r : plain B S -> plain B (r :: S).
Proof. apply Plain.one_more_row. Qed.

Section Reductions.
Variable w : nat.
Hypothesis w_is_a_power_of_two : power_of_two w.
Let x := 9 * w.
Let y := 12 * w - 1.

(** The bland rows are a = x + i and b = y + j, where i and j may be negative. *)
Theorem isolated_null_position a b : a < x + w -> b < y + w -> null (cold [a; b] [x; y]) <-> a = x /\ b = y.
Proof.
  split; [now apply Isolated.isolated|]. intros [-> ->]. now apply cancellation, cancellation, solver_agrees.
Qed.

Theorem subset_sum a b R :
  let i := (Z.of_nat a - Z.of_nat x)%Z in
  let j := (Z.of_nat b - Z.of_nat y)%Z in
  (i < Z.of_nat w)%Z -> (j < Z.of_nat w)%Z ->
  null (cold [a; b] (x :: y :: R)) <->
  (i + j)%Z = Z.of_nat (sticks R) /\ exists n, some_sum_to R n /\ Z.of_nat n = i.
Proof.
  intros i j ? ?. subst x y. rewrite (SubsetSum.subset_sum w) by (easy || lia). split.
  - intros (n & m & ? & ? & ? & ?). split; [lia|]. exists n. split; [easy|lia].
  - intros (? & n & Hn & ?). exists n, (sticks R - n).
    assert (n <= sticks R) by (destruct Hn as (? & ? & ?%permutation_sticks & ?); count_sticks).
    repeat split; easy || lia.
Qed.

(** The question whether some of the numbers R sum to i, as a cold position. *)
Theorem subset_sum_cold R i :
  let j := sticks R - i in
  i <= sticks R -> i < w -> j < w ->
  null (cold [x + i; y + j] (x :: y :: R)) <-> some_sum_to R i.
Proof. now apply SubsetSum.subset_sum_cold. Qed.

(** The opposite question, as a hot position. *)
Theorem subset_sum_hot numbers target :
  let R := map (fun n => 2 * n) numbers in
  let i := 2 * target in
  let j := sticks R - i + 1 in
  target <= sticks numbers -> i < w -> j < w ->
  null (hot [x + i; y + j] (x :: y :: R)) <-> ~ some_sum_to numbers target.
Proof. now apply SubsetSum.subset_sum_hot. Qed.

(** G(n) is plain. L is its long rows. *)
Theorem bin_packing_plain T P Q n L :
  0 < T < P -> P < Q < w -> n >= 1 -> length L = n - 1 -> Forall (fun s => s > 2 * T) L ->
  plain (x + Q :: y + Q :: repeat T n) (x :: y :: P :: Q :: L).
Proof. intros. replace n with (1 + length L) by lia. now apply BinPacking.G_plain. Qed.

Theorem bin_packing T C R :
  let k := length C in
  let P := T + 1 in
  let K := 2 * T + 1 in
  let Q := k * K + 1 in
  T > 0 -> k >= 1 -> Forall (fun c => c <= T) C -> sticks R = sticks C -> Q < w ->
  null (cold (x + P + (k - 1) * K :: y + Q :: C) (x :: y :: P :: Q :: repeat K (k - 1) ++ R)) <-> packed C R.
Proof.
  intros k P K Q ? ? ? ? ?. assert (k * K = K + (k - 1) * K) by (replace k with (1 + (k - 1)) at 1; lia).
  assert (K <= k * K) by nia. rewrite <- (sticks_repeat K (k - 1)).
  apply BinPacking.bin_packing with (T := T); rewrite ?sticks_repeat, ?repeat_length; try (assumption || lia).
  apply Forall_forall. intros s ->%repeat_spec. lia.
Qed.
End Reductions.

(** Some w serves for every question. Examples.v applies each reduction. *)
Theorem power_of_two_above n : exists w, power_of_two w /\ n < w.
Proof. exists (2 ^ n). split; [now exists n|apply Nat.pow_gt_lin_r; lia]. Qed.
