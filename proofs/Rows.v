(** Lists of rows: their sticks, their order, takes and shortenings. *)

Require Export Lia Terms.

Lemma sticks_app A A' : sticks (A ++ A') = sticks A + sticks A'.
Proof. induction A; simpl; lia. Qed.

Lemma sticks_repeat n k : sticks (repeat n k) = k * n.
Proof. induction k; simpl; lia. Qed.

(** Proves arithmetic about the sticks of lists that are written out. *)
Ltac count_sticks := repeat (cbn [sticks] in *; rewrite ?sticks_app in * ); lia.

Lemma positive_row A : 0 < sticks A -> exists before n after, A = before ++ n :: after /\ 0 < n.
Proof.
  induction A as [|[|n] A IH]; simpl; intros H; [lia| |].
  - destruct (IH H) as (l & n & r & -> & ?). now exists (0 :: l), n, r.
  - exists [], (S n), A. split; [easy|lia].
Qed.

(** * Order and empty rows

    Two lists are the same rows when each length occurs equally often, which makes it a matter of arithmetic. *)

Definition tally (k : nat) (A : rows) : nat := count_occ Nat.eq_dec (nonempty A) k.
Definition hit (k n : nat) : nat := tally k [n].

Lemma tally_app k A A' : tally k (A ++ A') = tally k A + tally k A'.
Proof. unfold tally, nonempty. now rewrite filter_app, count_occ_app. Qed.

Lemma tally_cons k n A : tally k (n :: A) = hit k n + tally k A.
Proof. exact (tally_app k [n] A). Qed.

Lemma same_rows_tally A A' : same_rows A A' <-> forall k, tally k A = tally k A'.
Proof. apply Permutation_count_occ. Qed.

(** Proves [same_rows] of lists that are written out, from the hypotheses of that form. *)
Ltac reorder :=
  let k := fresh "k" in
  apply same_rows_tally; intros k;
  repeat match goal with
  | H : same_rows _ _ |- _ => generalize (proj1 (same_rows_tally _ _) H k); clear H
  end;
  clear;
  repeat (rewrite concat_app || rewrite tally_app || rewrite tally_cons || (progress cbn [concat]));
  change (hit k 0) with 0; change (tally k []) with 0; lia.

Lemma permutation_same_rows A A' : Permutation A A' -> same_rows A A'.
Proof.
  induction 1 as [|? ? ? _ IH| |? ? ? _ IH _ IH']; reorder.
Qed.

Lemma sticks_nonempty A : sticks (nonempty A) = sticks A.
Proof. induction A as [|[|n] A IH]; simpl; auto. Qed.

Lemma permutation_sticks A A' : Permutation A A' -> sticks A = sticks A'.
Proof. induction 1; count_sticks. Qed.

Lemma same_rows_sticks A A' : same_rows A A' -> sticks A = sticks A'.
Proof. intros H%permutation_sticks. now rewrite !sticks_nonempty in H. Qed.

Lemma same_rows_in A A' n : same_rows A A' -> 0 < n -> In n A -> In n A'.
Proof.
  intros H Hn%Nat.ltb_lt Hin.
  assert (Hin' : In n (nonempty A')) by (apply (Permutation_in _ H), filter_In; auto).
  now apply filter_In in Hin'.
Qed.

Lemma no_sticks A : sticks A = 0 -> same_rows A [].
Proof. induction A as [|[|n] A IH]; [constructor|exact IH|discriminate]. Qed.

(** * Takes *)

Lemma take_head n m A : m < n -> take (n :: A) (m :: A).
Proof. apply (cut_row []). Qed.

Lemma take_tail n A A' : take A A' -> take (n :: A) (n :: A').
Proof. intros [l ? ? r]. now apply (cut_row (n :: l)). Qed.

Lemma take_sticks A A' : take A A' -> sticks A' < sticks A.
Proof. intros []. count_sticks. Qed.

Lemma take_cons n A X : take (n :: A) X ->
  (exists m, m < n /\ X = m :: A) \/ (exists A', take A A' /\ X = n :: A').
Proof.
  inversion 1 as [l u v r Hlt E]. destruct l; injection E as -> <-; simpl; eauto using cut_row.
Qed.

Lemma take_one n X : take [n] X -> exists m, m < n /\ X = [m].
Proof. intros [H|(A & H%take_sticks & _)]%take_cons; [easy|count_sticks]. Qed.

Lemma take_two a b X : take [a; b] X <->
  exists a' b', X = [a'; b'] /\ (a' < a /\ b' = b \/ a' = a /\ b' < b).
Proof.
  split.
  - intros [(m & ? & ->)|(A & (m & ? & ->)%take_one & ->)]%take_cons; eauto 6.
  - intros (a' & b' & -> & [[? ->]|[-> ?]]); auto using take_head, take_tail.
Qed.

Lemma take_same_rows A A' X : same_rows A X -> take A A' -> exists X', take X X' /\ same_rows A' X'.
Proof.
  intros H Htake. destruct Htake as [l n m r Hlt].
  destruct (in_split n X) as (l' & r' & ->); [apply (same_rows_in _ _ _ H); [lia|apply in_elt]|].
  exists (l' ++ m :: r'). split; [now constructor|reorder].
Qed.

(** * Shortenings *)

Lemma shortening_take A A' B : shortening A B -> take A A' -> shortening A' B.
Proof.
  intros H Htake. destruct Htake as [l n m r Hlt].
  apply Forall2_app_inv_l in H as (l' & r' & Hl & Hr & ->).
  inversion_clear Hr. apply Forall2_app; [easy|]. constructor; [lia|easy].
Qed.

Lemma shortening_cons A n B : shortening A (n :: B) -> exists m A', A = m :: A' /\ m <= n /\ shortening A' B.
Proof. inversion 1; eauto. Qed.

Lemma shortening_repeat C T k : shortening C (repeat T k) <-> length C = k /\ Forall (fun c => c <= T) C.
Proof.
  split.
  - revert C. induction k as [|k IH]; intros C H.
    + now inversion H.
    + apply shortening_cons in H as (c & C' & -> & ? & [<- ?]%IH). auto.
  - intros [<- H]. induction H; now constructor.
Qed.
