(** Packed positions, and Packing. *)

Require Export Foundations.

Lemma packed_same_rows B S S' : packed B S -> same_rows S S' -> packed B S'.
Proof. intros (groups & ? & ?) ?. exists groups. split; [reorder|easy]. Qed.

Lemma packed_sticks B S : packed B S -> sticks B = sticks S.
Proof.
  intros (groups & <-%same_rows_sticks & <-). induction groups; cbn [map concat]; count_sticks.
Qed.

Lemma packed_app B S B' S' : packed B S -> packed B' S' -> packed (B ++ B') (S ++ S').
Proof.
  intros (groups & ? & <-) (groups' & ? & <-). exists (groups ++ groups'). split; [reorder|apply map_app].
Qed.

Lemma packed_empty_rows B : sticks B = 0 -> packed B [].
Proof.
  induction B as [|[|n] B IH]; intros H; [now exists []; repeat constructor| |easy].
  apply (packed_app [0] [] B []); [|auto]. exists [[]]. repeat constructor.
Qed.

Lemma packed_without_empty_rows A B S : sticks A = 0 -> packed (A ++ B) S -> packed B S.
Proof.
  intros HA (groups & H & (empty & rest & -> & <- & <-)%map_eq_app). exists rest. split; [|easy].
  assert (same_rows (concat empty) []); [|reorder].
  apply no_sticks. rewrite <- HA. symmetry. apply packed_sticks. exists empty. split; [reorder|easy].
Qed.

(** A spicy row can join the group of any bland row. *)
Lemma packed_put l u r s S : packed (l ++ u :: r) S -> packed (l ++ (s + u) :: r) (s :: S).
Proof.
  intros (groups & H & (gl & ? & -> & <- & (g & gr & -> & <- & <-)%map_eq_cons)%map_eq_app).
  exists (gl ++ (s :: g) :: gr). split; [reorder|now rewrite map_app].
Qed.

(** A spicy row can leave its group. *)
Lemma packed_remove B s S : packed B (s :: S) -> 0 < s ->
  exists l u r, B = l ++ (s + u) :: r /\ packed (l ++ u :: r) S.
Proof.
  intros (groups & H & <-) Hs.
  assert (Hin : In s (concat groups)) by (apply (same_rows_in (s :: S)); [reorder|easy|now left]).
  apply in_concat in Hin as (g & (gl & gr & ->)%in_split & (g1 & g2 & ->)%in_split).
  exists (map sticks gl), (sticks (g1 ++ g2)), (map sticks gr). split.
  - rewrite map_app. cbn [map]. do 2 f_equal. count_sticks.
  - exists (gl ++ (g1 ++ g2) :: gr). split; [reorder|now rewrite map_app].
Qed.

Lemma packing B S : packed B S -> null (cold B S).
Proof.
  by_induction B S IH. intros H. apply null_cold. split.
  - intros (B' & ?%take_sticks & ?%null_sticks). apply packed_sticks in H. lia.
  - intros S' Htake. destruct Htake as [sl n m sr Hlt].
    destruct (packed_remove B n (sl ++ sr)) as (l & u & r & -> & Hrest);
      [apply (packed_same_rows _ _ _ H); reorder|lia|].
    exists (l ++ (m + u) :: r). split; [constructor; lia|]. apply IH; [count_sticks|].
    apply (packed_same_rows _ _ _ (packed_put _ _ _ m _ Hrest)). reorder.
Qed.

(** Rows above T fit in no row of C, so they are all in the groups of A. *)
Lemma packed_without_large_rows T C L R :
  Forall (fun c => c <= T) C -> Forall (fun s => T < s) L ->
  forall A, packed (A ++ C) (L ++ R) -> exists A', packed (A' ++ C) R.
Proof.
  intros HC. induction 1 as [|s L Hs _ IH]; intros A H; [eauto|].
  apply packed_remove in H as (l & u & r & E & H); [|lia].
  assert (Hout : ~ In (s + u) C) by (rewrite Forall_forall in HC; intros ?%HC; lia).
  apply app_eq_app in E as ([|n X] & [[-> E]|[-> ->]]).
  - destruct Hout. simpl in E. rewrite <- E. now left.
  - destruct Hout. now left.
  - injection E as <- ->. apply (IH (l ++ u :: X)). now rewrite <- app_assoc.
  - destruct Hout. apply in_elt.
Qed.
