(** Subset sum, cold and hot. *)

Require Export Isolated.

Lemma some_sum_to_nil n : some_sum_to [] n <-> n = 0.
Proof.
  split.
  - intros (chosen & others & H%permutation_sticks & ?). count_sticks.
  - intros ->. now exists [], [].
Qed.

Lemma some_sum_to_cons r R n :
  some_sum_to (r :: R) n <-> some_sum_to R n \/ exists m, n = r + m /\ some_sum_to R m.
Proof.
  split.
  - intros (chosen & others & H & <-). symmetry in H.
    destruct (in_app_or _ _ _ (Permutation_in r H (in_eq _ _))) as [(u & v & ->)%in_split|(u & v & ->)%in_split].
    + right. exists (sticks (u ++ v)). split; [count_sticks|]. exists (u ++ v), others. split; [|easy].
      rewrite <- app_assoc in *. symmetry. now apply Permutation_cons_app_inv in H.
    + left. exists chosen, (u ++ v). split; [|easy].
      rewrite app_assoc in *. symmetry. now apply Permutation_cons_app_inv in H.
  - intros [(chosen & others & H & <-)|(m & -> & chosen & others & H & <-)].
    + exists chosen, (r :: others). split; [|easy]. now rewrite <- Permutation_middle, H.
    + exists (r :: chosen), others. split; [now apply perm_skip|easy].
Qed.

Lemma some_sum_to_doubled R : forall n,
  some_sum_to (map (Nat.mul 2) R) n <-> exists t, n = 2 * t /\ some_sum_to R t.
Proof.
  induction R as [|r R IH]; intros n; cbn [map].
  - setoid_rewrite some_sum_to_nil. split; [exists 0|intros (t & ? & ?)]; lia.
  - setoid_rewrite some_sum_to_cons. setoid_rewrite IH. split.
    + intros [(t & -> & ?)|(m & -> & t & -> & ?)]; [eauto|]. exists (r + t). split; [lia|eauto].
    + intros (t & -> & [?|(m & -> & ?)]); [eauto|]. right. exists (2 * m). split; [lia|eauto].
Qed.

Lemma sticks_doubled R : sticks (map (Nat.mul 2) R) = 2 * sticks R.
Proof. induction R; cbn [map]; count_sticks. Qed.

Lemma packed_two_remove a b s S : packed [a; b] (s :: S) ->
  (exists a', a = s + a' /\ packed [a'; b] S) \/ (exists b', b = s + b' /\ packed [a; b'] S).
Proof.
  intros H. destruct (Nat.eq_0_gt_0_cases s) as [->|Hs]; [left; now exists a|].
  apply packed_remove in H as ([|? [|? [|]]] & u & r & E & H); try easy; inversion E; subst; eauto.
Qed.

Lemma packed_two R : forall i j, packed [i; j] R <-> i + j = sticks R /\ some_sum_to R i.
Proof.
  intros i j. split.
  - intros H. split; [apply packed_sticks in H; count_sticks|]. revert i j H.
    induction R as [|r R IH]; intros i j H.
    + apply some_sum_to_nil. apply packed_sticks in H. count_sticks.
    + apply some_sum_to_cons. apply packed_two_remove in H as [(i' & -> & H)|(j' & -> & H)]; eauto.
  - intros (E & chosen & others & H & <-). exists [chosen; others]. split.
    + apply permutation_same_rows in H. reorder.
    + apply permutation_sticks in H. cbn [map]. do 2 f_equal. count_sticks.
Qed.

Section SubsetSum.
Variable w : nat.
Hypothesis Hw : power_of_two w.
Notation x := (9 * w).
Notation y := (12 * w - 1).

Lemma two_rows_packed a b R : a < x + w -> b < y + w ->
  null (cold [a; b] (x :: y :: R)) -> packed [a; b] (x :: y :: R).
Proof.
  intros Ha Hb. apply (more_rows _ _ R (isolated_plain w Hw)). repeat (apply Forall2_cons; [lia|]). constructor.
Qed.

Lemma subset_sum a b R : a < x + w -> b < y + w ->
  null (cold [a; b] (x :: y :: R)) <-> exists i j, a = x + i /\ b = y + j /\ i + j = sticks R /\ some_sum_to R i.
Proof.
  intros Ha Hb. split.
  - intros H%two_rows_packed; [|easy..].
    apply packed_two_remove in H as [(i & ? & H)|(? & ? & H)];
      apply packed_two_remove in H as [(? & ? & H)|(j & ? & H)]; try lia.
    exists i, j. now apply packed_two in H.
  - intros (i & j & -> & -> & H%packed_two). now apply packing, (packed_put []), (packed_put [i]).
Qed.

Lemma subset_sum_cold R i : i <= sticks R -> i < w -> sticks R - i < w ->
  null (cold [x + i; y + (sticks R - i)] (x :: y :: R)) <-> some_sum_to R i.
Proof.
  intros ? ? ?. rewrite subset_sum by lia. split.
  - intros (i' & j & ? & _ & _ & ?). now replace i with i' by lia.
  - exists i, (sticks R - i). repeat split; easy || lia.
Qed.

Lemma subset_sum_hot numbers target :
  let R := map (Nat.mul 2) numbers in
  let i := 2 * target in
  let j := sticks R - i + 1 in
  target <= sticks numbers -> i < w -> j < w ->
  null (hot [x + i; y + j] (x :: y :: R)) <-> ~ some_sum_to numbers target.
Proof.
  intros R i j ? ? ?. pose proof (sticks_doubled numbers : sticks R = _).
  rewrite null_hot. apply not_iff_compat. split.
  - intros (? & (a & b & -> & Hcut)%take_two & Hnull).
    apply subset_sum in Hnull as (i' & j' & ? & ? & ? & (t & ? & ?)%some_sum_to_doubled); [|lia..].
    now replace target with t by lia.
  - exists [x + i; y + (sticks R - i)]. split; [apply take_tail, take_head; lia|].
    apply subset_sum_cold; [lia..|]. apply some_sum_to_doubled. now exists target.
Qed.
End SubsetSum.
