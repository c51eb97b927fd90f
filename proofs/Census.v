(** Lists the tidy positions of a total, and counts them with the solver. *)

Require Export Solver.

(** The tidy lists of n sticks with no row below [least]. The depth must be at least n. *)
Fixpoint partitions (depth least n : nat) : list rows :=
  match n, depth with
  | 0, _ => [[]]
  | _, 0 => []
  | _, S depth => flat_map (fun k => map (cons k) (partitions depth k (n - k))) (seq least (1 + n - least))
  end.

Lemma in_partitions depth : forall least n A, 0 < least -> n <= depth ->
  In A (partitions depth least n) <-> Sorted le (least :: A) /\ sticks A = n.
Proof.
  assert (Hzero : forall least A, 0 < least -> In A [[]] <-> Sorted le (least :: A) /\ sticks A = 0).
  { intros least A ?. split; [intros [<-|[]]; auto|].
    intros [[_ [|k rest ?]]%Sorted_inv ?]; [now left|count_sticks]. }
  induction depth as [|depth IH]; intros least [|n] A Hleast Hn; try (now apply Hzero); [lia|].
  cbn [partitions]. rewrite in_flat_map. split.
  - intros (k & Hk%in_seq & (rest & <- & [? ?]%IH)%in_map_iff); try lia.
    split; [|count_sticks]. constructor; [easy|]. now constructor.
  - intros [[HA Hhead]%Sorted_inv E]. destruct Hhead as [|k rest Hk]; [easy|].
    exists k. split; [apply in_seq; count_sticks|]. apply in_map, IH; [lia..|]. split; [easy|count_sticks].
Qed.

Lemma tidy_sorted A : tidy A <-> Sorted le (1 :: A).
Proof.
  split.
  - intros [? H]. constructor; [easy|]. destruct A; constructor. simpl in H. lia.
  - intros H. split; [now inversion H|]. apply Sorted_extends in H; [|exact Nat.le_trans].
    rewrite Forall_forall in H. intros ?%H. lia.
Qed.

Lemma in_tidy n A : In A (partitions n 1 n) <-> tidy A /\ sticks A = n.
Proof. rewrite tidy_sorted. apply in_partitions; lia. Qed.

Definition sides_eq_dec (p q : rows * rows) : {p = q} + {p <> q}.
Proof. decide equality; apply rows_eq_dec. Defined.

Definition tidy_positions (n : nat) : list (rows * rows) :=
  nodup sides_eq_dec
    (flat_map (fun k => list_prod (partitions k 1 k) (partitions (n - k) 1 (n - k))) (seq 0 (1 + n))).

Lemma in_tidy_positions n B S : In (B, S) (tidy_positions n) <-> tidy B /\ tidy S /\ sticks B + sticks S = n.
Proof.
  unfold tidy_positions. rewrite nodup_In, in_flat_map. split.
  - intros (k & Hk%in_seq & [[? ?]%in_tidy [? ?]%in_tidy]%in_prod_iff). split; [easy|]. split; [easy|lia].
  - intros (? & ? & ?). exists (sticks B). rewrite in_seq, in_prod_iff, !in_tidy. intuition lia.
Qed.

Definition count (n : nat) (test : rows -> rows -> bool) : nat :=
  length (filter (fun p => test (fst p) (snd p)) (tidy_positions n)).

Lemma count_correct n test property :
  (forall B S, test B S = true <-> property B S) -> count_is n property (count n test).
Proof.
  intros H. eexists. split; [reflexivity|]. split; [apply NoDup_filter, NoDup_nodup|].
  intros B S. rewrite filter_In, in_tidy_positions. simpl. now rewrite H.
Qed.

Lemma census_by_solver n positions cold_null hot_null :
  (count n (fun _ _ => true), count n (fun B S => is_null (cold B S)), count n (fun B S => is_null (hot B S)))
    = (positions, cold_null, hot_null) ->
  census_line n positions cold_null hot_null.
Proof. intros [= <- <- <-]. repeat split; apply count_correct; intros; now try apply is_null_true. Qed.
