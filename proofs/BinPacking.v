(** Bin packing. *)

Require Export SubsetSum.

(** Killing the bland row c with the spicy row s. *)
Lemma kill c s B S : null (cold (c :: B) (s :: S)) -> c < s -> answered B S.
Proof.
  intros H Hc. apply answered_iff, non_null_iff. rewrite <- (cancellation B S c).
  exact (null_move _ _ H (spicy_move _ _ _ (take_head _ _ _ Hc))).
Qed.

Lemma take_from_small_rows T C C' : Forall (fun c => c <= T) C -> take C C' -> sticks C <= sticks C' + T.
Proof. intros HC Htake. destruct Htake. apply Forall_elt in HC. count_sticks. Qed.

Section BinPacking.
Variables w T P Q : nat.
Hypothesis Hw : power_of_two w.
Hypothesis Horder : 0 < T /\ T < P /\ P < Q /\ Q < w.
Notation x := (9 * w).
Notation y := (12 * w - 1).
Notation small := (Forall (fun c => c <= T)).
Notation long := (Forall (fun s => 2 * T < s)).

(** The two sides of G(n), where L is its n - 1 long rows. *)
Notation bland n := (x + Q :: y + Q :: repeat T n).
Notation spicy L := (x :: y :: P :: Q :: L).

Lemma shortening_of_G B n : shortening B (bland n) <->
  exists a b C, B = a :: b :: C /\ a <= x + Q /\ b <= y + Q /\ length C = n /\ small C.
Proof.
  split.
  - intros (a & ? & -> & ? & (b & C & -> & ? & ?%shortening_repeat)%shortening_cons)%shortening_cons.
    now exists a, b, C.
  - intros (a & b & C & -> & ? & ? & ?%shortening_repeat). now do 2 (apply Forall2_cons; [easy|]).
Qed.

Lemma spicy_rows_large L : long L -> Forall (fun s => T < s) (spicy L).
Proof. intros HL. do 4 (apply Forall_cons; [lia|]). revert HL. apply Forall_impl. lia. Qed.

Lemma packed_small_rows_empty a b C L : small C -> long L -> packed (a :: b :: C) (spicy L) -> sticks C = 0.
Proof.
  intros HC HL%spicy_rows_large H.
  destruct (packed_without_large_rows T C _ [] HC HL [a; b]) as (A & ?%packed_sticks); [now rewrite app_nil_r|].
  count_sticks.
Qed.

Lemma plain_if_small_rows_empty n L :
  (forall a b C, a <= x + Q -> b <= y + Q -> length C = n -> small C ->
                 null (cold (a :: b :: C) (spicy L)) -> sticks C = 0) ->
  plain (bland n) (spicy L).
Proof.
  intros Hempty B (a & b & C & -> & Ha & Hb & Hn & HC)%shortening_of_G H.
  specialize (Hempty a b C Ha Hb Hn HC H). rewrite <- (app_nil_r (spicy L)).
  apply (packed_app [a; b]); [|now apply packed_empty_rows].
  apply two_rows_packed; [easy|lia..|]. apply no_sticks in Hempty. reordering H.
Qed.

Lemma answer_beside_one_row a b s : a <= x + Q -> b <= y + Q -> answered [a; b] [x; y; s] ->
  (x < a /\ b = y + s \/ a = x /\ y + s < b) \/ (x + s < a /\ b = y \/ a = x + s /\ y < b).
Proof.
  intros Ha Hb (? & (a' & b' & -> & Hcut)%take_two & H).
  apply subset_sum in H as (i & j & ? & ? & ? & Hsum); [|easy|lia..].
  apply some_sum_to_cons in Hsum as [?%some_sum_to_nil|(m & ? & ?%some_sum_to_nil)]; count_sticks.
Qed.

Lemma first_G_plain : plain (bland 1) (spicy []).
Proof.
  apply plain_if_small_rows_empty. intros a b [|c [|]] Ha Hb [=] Hc%Forall_inv H.
  assert (HP : answered [a; b] [x; y; Q]) by (apply (kill c P); [reordering H|lia]).
  assert (HQ : answered [a; b] [x; y; P]) by (apply (kill c Q); [reordering H|lia]).
  apply answer_beside_one_row in HP, HQ; [|easy..].
  assert (Hwithout : null (cold [a; b] (spicy []))).
  { assert (a = x + P /\ b = y + Q \/ a = x + Q /\ b = y + P) as [[-> ->]|[-> ->]] by lia; apply packing;
      [exists [[x; P]; [y; Q]]|exists [[x; Q]; [y; P]]];
      (split; [reorder|cbn [map sticks]; now rewrite !Nat.add_0_r]). }
  enough (c = 0) by count_sticks.
  apply (completion_unique [a; b] (spicy [])); [reordering H|reordering Hwithout].
Qed.

Lemma next_G_plain n s L : 0 < n -> long (s :: L) ->
  plain (bland n) (spicy L) -> plain (bland (1 + n)) (spicy (s :: L)).
Proof.
  intros Hn Hlong IH. apply plain_if_small_rows_empty. intros a b C Ha Hb Hlength HC H.
  destruct (in_dec Nat.eq_dec 0 C) as [(l & r & ->)%in_split|Hnone].
  - assert (Hsmall : small (l ++ r)) by (rewrite Forall_app, ?Forall_cons_iff in *; easy).
    enough (sticks (l ++ r) = 0) by count_sticks.
    apply (packed_small_rows_empty a b _ (s :: L)); [easy..|].
    apply packed_same_rows with (s :: spicy L); [|reorder].
    apply (one_more_row _ _ s IH); [|reordering H].
    apply shortening_of_G. exists a, b, (l ++ r). rewrite app_length in *. simpl in Hlength.
    repeat split; easy || lia.
  - exfalso. destruct C as [|c C]; [easy|]. injection Hlength as Hlength.
    apply Forall_cons_iff in HC as [Hc HC], Hlong as [Hs HL].
    assert (Hpositive : 0 < sticks C) by (destruct C; simpl in Hlength, Hnone |- *; lia).
    destruct (kill c s (a :: b :: C) (spicy L)) as (B & Htake & Hanswer); [reordering H|lia|].
    assert (Hshort : shortening B (bland n)).
    { apply shortening_take with (2 := Htake), shortening_of_G. now exists a, b, C. }
    apply (IH B Hshort) in Hanswer. apply shortening_of_G in Hshort as (a' & b' & C' & -> & _ & _ & _ & HC').
    apply packed_small_rows_empty in Hanswer as Hempty; [|easy..].
    apply take_cons in Htake as [(? & _ & [= _ _ ->])|(? & Htake & [= -> <-])]; [lia|].
    apply take_cons in Htake as [(? & _ & [= _ ->])|(? & Htake & [= -> <-])]; [lia|].
    apply (take_from_small_rows T) in Htake; [|easy].
    apply packed_sticks in Hanswer. apply null_sticks in H. count_sticks.
Qed.

Lemma G_plain L : long L -> plain (bland (1 + length L)) (spicy L).
Proof.
  induction 1 as [|s L Hs HL IH]; [exact first_G_plain|]. apply next_G_plain; [simpl; lia|now constructor|easy].
Qed.

Lemma bin_packing L C R : long L -> P + sticks L <= Q -> small C -> length C = 1 + length L -> sticks R = sticks C ->
  null (cold (x + P + sticks L :: y + Q :: C) (spicy (L ++ R))) <-> packed C R.
Proof.
  intros HL HQ HC Hlength Hsticks. split; intros H.
  - apply (more_rows _ _ R (G_plain L HL)) in H.
    + apply (packed_without_large_rows T C _ R HC (spicy_rows_large L HL) [_; _]) in H as [A H].
      apply (packed_without_empty_rows A); [|easy]. apply packed_sticks in H. count_sticks.
    + apply shortening_of_G. do 3 eexists. repeat split; easy || lia.
  - apply packing, (packed_app [_; _] (spicy L)); [|easy]. exists [x :: P :: L; [y; Q]]. split; [reorder|].
    cbn [map sticks]. now rewrite Nat.add_assoc, Nat.add_0_r.
Qed.
End BinPacking.
