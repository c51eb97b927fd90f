(** Each reduction at work, with both outcomes. So the hypotheses in Theorems.v can be met. *)

Require Import SubsetSum Theorems.

Lemma eight : power_of_two 8.
Proof. now exists 3. Qed.

Lemma sixteen : power_of_two 16.
Proof. now exists 4. Qed.

(** Refutes [some_sum_to] of a list that is written out, by trying every choice. *)
Ltac no_sum :=
  intros ?;
  repeat match goal with
  | H : some_sum_to (_ :: _) _ |- _ => apply some_sum_to_cons in H as [H|(? & ? & H)]
  | H : some_sum_to [] _ |- _ => apply some_sum_to_nil in H; lia
  end.

Example cold_yes : null (cold [77; 102] [72; 95; 5; 4; 3]).
Proof. apply (subset_sum_cold 8 eight [5; 4; 3] 5); [simpl; lia..|]. now exists [5], [4; 3]. Qed.

Example cold_no : ~ null (cold [78; 101] [72; 95; 5; 4; 3]).
Proof. intros H. apply (subset_sum_cold 8 eight [5; 4; 3] 6) in H; [|simpl; lia..]. revert H. no_sum. Qed.

Example hot_yes : ~ null (hot [74; 102] [72; 95; 2; 6]).
Proof. intros H. apply (subset_sum_hot 8 eight [1; 3] 1) in H; [|simpl; lia..]. apply H. now exists [1], [3]. Qed.

Example hot_no : null (hot [76; 100] [72; 95; 2; 6]).
Proof. apply (subset_sum_hot 8 eight [1; 3] 2); [simpl; lia..|]. no_sum. Qed.

Example bins_yes : null (cold [152; 202; 2; 2] [144; 191; 3; 11; 5; 1; 1; 2]).
Proof.
  apply (bin_packing 16 sixteen 2 [2; 2] [1; 1; 2]); [simpl; auto; lia..|].
  exists [[1; 1]; [2]]. split; [reorder|easy].
Qed.

Example bins_no : ~ null (cold [152; 202; 2; 2] [144; 191; 3; 11; 5; 1; 3]).
Proof.
  intros H. apply (bin_packing 16 sixteen 2 [2; 2] [1; 3]) in H; [|simpl; auto; lia..].
  apply packed_two in H as [_ H]. revert H. no_sum.
Qed.
