(** Every position has one outcome, which ignores order and empty rows. The rules, in terms of answers. *)

Require Export Rows.

Definition total (p : position) : nat := let (B, S, _) := p in sticks B + sticks S.

Lemma move_total p q : move p q -> total q < total p.
Proof. intros [? ? ? ? H%take_sticks|? ? ? H%take_sticks]; simpl; lia. Qed.

(** "By induction", as docs/proofs.md means it. *)
Lemma sticks_induction (P : rows -> rows -> Prop) :
  (forall B S, (forall B' S', sticks B' + sticks S' < sticks B + sticks S -> P B' S') -> P B S) ->
  forall B S, P B S.
Proof.
  intros step B S. remember (sticks B + sticks S) as n eqn:E. revert B S E.
  induction n as [n IH] using lt_wf_ind. intros B S ->. eauto.
Qed.

Ltac by_induction B S IH := revert B S; refine (sticks_induction _ _); intros B S IH.

(** * The list of moves *)

Fixpoint takes (A : rows) : list rows :=
  match A with
  | [] => []
  | n :: rest => map (fun m => m :: rest) (seq 0 n) ++ map (cons n) (takes rest)
  end.

Lemma in_takes A X : In X (takes A) <-> take A X.
Proof.
  revert X. induction A as [|n A IH]; intros X; simpl.
  - split; [easy|]. intros H%take_sticks. count_sticks.
  - rewrite in_app_iff, !in_map_iff. split.
    + intros [(m & <- & H%in_seq)|(A' & <- & H%IH)]; [apply take_head; lia|now apply take_tail].
    + intros [(m & ? & ->)|(A' & H%IH & ->)]%take_cons; [left|eauto].
      exists m. rewrite in_seq. split; [easy|lia].
Qed.

Definition moves (p : position) : list position :=
  let (B, S, h) := p in
  map (fun B' => cold B' S) (takes B) ++ match h with Cold => map (fun S' => hot B S') (takes S) | Hot => [] end.

Lemma in_moves p q : In q (moves p) <-> move p q.
Proof.
  split.
  - destruct p as [B S h]. intros [(B' & <- & H%in_takes)%in_map_iff|H]%in_app_or; [now constructor|].
    destruct h; [|easy]. apply in_map_iff in H as (S' & <- & H%in_takes). now constructor.
  - intros [B B' S h H%in_takes|B S S' H%in_takes]; apply in_or_app; [left|right]; apply in_map_iff; eauto.
Qed.

(** * One outcome *)

Lemma null_or_non_null p : null p \/ non_null p.
Proof.
  induction p as [p IH] using (induction_ltof1 _ total).
  assert (H : forall qs, (forall q, In q qs -> move p q) -> Forall non_null qs \/ non_null p).
  { induction qs as [|q qs IHqs]; simpl; intros Hqs; [auto|].
    destruct IHqs; auto. destruct (IH q); eauto using some_move_wins. apply move_total; auto. }
  destruct (H (moves p)) as [Hall|]; [apply in_moves| |auto].
  left. constructor. intros q Hq%in_moves. revert q Hq. now apply Forall_forall.
Qed.

Lemma not_both p : null p -> non_null p -> False.
Proof.
  induction p as [p IH] using (induction_ltof1 _ total).
  intros Hnull Hnon. destruct Hnull as [p Hall]. destruct Hnon as [p q Hmove Hq].
  apply (IH q); auto. now apply move_total.
Qed.

Lemma non_null_iff p : non_null p <-> ~ null p.
Proof. pose proof (not_both p). pose proof (null_or_non_null p). tauto. Qed.

Lemma null_move p q : null p -> move p q -> null q -> False.
Proof. eauto using not_both, some_move_wins. Qed.

(** * Answers *)

Definition answered (B S : rows) : Prop := exists B', take B B' /\ null (cold B' S).

Lemma answered_iff B S : answered B S <-> non_null (hot B S).
Proof.
  split.
  - intros (B' & ? & ?). eauto using some_move_wins, bland_move.
  - inversion 1 as [? q Hmove]. inversion Hmove; subst. now exists B'.
Qed.

Lemma null_hot B S : null (hot B S) <-> ~ answered B S.
Proof. rewrite answered_iff. pose proof (not_both (hot B S)). pose proof (null_or_non_null (hot B S)). tauto. Qed.

Lemma null_cold B S : null (cold B S) <-> ~ answered B S /\ forall S', take S S' -> answered B S'.
Proof.
  split.
  - intros H. split.
    + intros (B' & ? & ?). eauto using null_move, bland_move.
    + intros S' ?. apply answered_iff. inversion H; auto using spicy_move.
  - intros [Hnone Hall]. constructor. inversion 1; subst.
    + apply non_null_iff. intros ?. apply Hnone. now exists B'.
    + apply answered_iff. auto.
Qed.

Lemma answer_to B S S' : null (cold B S) -> take S S' -> answered B S'.
Proof. intros [_ H]%null_cold. apply H. Qed.

Lemma null_when_hot B S : null (cold B S) -> null (hot B S).
Proof. rewrite null_cold, null_hot. easy. Qed.

(** * Order and empty rows *)

Lemma null_same_rows B S : forall B' S' h,
  null (Position B S h) -> same_rows B B' -> same_rows S S' -> null (Position B' S' h).
Proof.
  by_induction B S IH. intros B' S' h Hnull HB HS.
  constructor. intros q Hmove.
  assert (H : exists X Y X' Y' k, q = Position X' Y' k /\ move (Position B S h) (Position X Y k) /\
                                  same_rows X' X /\ same_rows Y' Y).
  { inversion Hmove as [? A ? ? Htake|? ? A Htake]; subst.
    - destruct (take_same_rows B' A B) as (X & ? & ?); [reorder|easy|].
      exists X, S, A, S', Cold. repeat split; [now constructor|easy|reorder].
    - destruct (take_same_rows S' A S) as (Y & ? & ?); [reorder|easy|].
      exists B, Y, B', A, Hot. repeat split; [now constructor|reorder|easy]. }
  destruct H as (X & Y & X' & Y' & k & -> & Hmatch & HX & HY).
  apply non_null_iff. intros Hq. apply (null_move _ _ Hnull Hmatch), (IH X' Y'); auto.
  rewrite (same_rows_sticks _ _ HX), (same_rows_sticks _ _ HY). apply (move_total _ _ Hmatch).
Qed.

(** Proves a position null from the proof H that the same rows, written another way, are. *)
Ltac reordering H := apply (null_same_rows _ _ _ _ _ H); reorder.
