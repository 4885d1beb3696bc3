"""Who gets a page (200) from each route, and whose POST changes anything. Ann wrote the post,
and owns the character. A route that is missing here fails the test."""

NOBODY = ""
GMS = "gm cogm"
PLAYERS = "gm cogm ann bo"
MEMBERS = "gm cogm ann bo watcher"
SIGNED_IN = "gm cogm ann bo watcher outsider rival owner"
ALL = "gm cogm ann bo watcher outsider rival owner nobody"

_TABLE = {
    ("nobody", NOBODY): """
        home account_login account_signup""",
    (ALL, NOBODY): """
        manifest worker offline
        robots account_inactive account_email_verification_sent account_reset_password
        account_confirm_email account_reset_password_from_key_done account_reset_password_from_key
        account_reset_password_done games help rules odds tv table table_update overlay
        overlay_update table_backdrop table_picture""",
    (SIGNED_IN, NOBODY): """
        new_import inbox inbox_update delete_account account_reauthenticate account_email
        account_change_password mfa_index my_drafts own_draft_state turn_on_channel""",
    # Only Ann has push on, and signing out drops her device.
    (SIGNED_IN, "ann"): """
        account_logout""",
    (NOBODY, NOBODY): """
        play_as unsubscribe account_request_reauthentication_code admin:app_list
        account_confirm_reauthentication_code account_set_password account_confirm_login_code
        mfa_authenticate mfa_reauthenticate mfa_activate_totp mfa_deactivate_totp
        mfa_view_recovery_codes mfa_generate_recovery_codes mfa_download_recovery_codes
        rulebook rulebook_part preview_rules load_rules download_rules
        invitation_picture pitch_picture cover
        undo_claim new_claim_link pick_hero
        import_piece drop_import remote_move clear_news news set_tracks game follow_link
        shared_sheet set_shared scene_tracks
        setup restore mark_read preview plan_odds portrait table_portrait admin:login
        admin:logout admin/games/user/<path:object_id>/ admin:games_character_add
        admin:games_character_delete admin/games/character/<path:object_id>/
        admin:games_clue_delete admin/games/clue/<path:object_id>/ admin:games_membership_add
        admin:games_membership_delete admin/games/membership/<path:object_id>/
        admin:games_campaign_add admin:games_campaign_delete
        admin/games/campaign/<path:object_id>/ admin:games_logrecord_add
        admin:games_logrecord_delete admin/games/logrecord/<path:object_id>/ admin:games_roll_add
        admin:games_roll_delete admin/games/roll/<path:object_id>/ admin:games_scene_add
        admin:games_scene_delete admin/games/scene/<path:object_id>/ admin:games_entry_add
        admin:games_entry_delete admin/games/entry/<path:object_id>/ admin:games_report_add
        admin:games_report_delete admin/games/report/<path:object_id>/ admin/<url>
        admin:mark_real admin:ask_again""",
    (NOBODY, SIGNED_IN): """
        save_own_draft preferences telegram push_on choose_channel""",
    (SIGNED_IN, SIGNED_IN): """
        profile new_campaign""",
    ("outsider rival owner nobody", "outsider rival owner"): """
        join""",
    (MEMBERS, NOBODY): """
        campaign dice_log members ask_to_join board campaign_book scene scene_update scene_earlier
        entry post_menu scene_book page character draft_state scene_rail
        campaign_rail contents link_names talk_link
        scenes cast world talk more place character_story scene_readers read_dice
        books scene_books campaign_epub scene_epub map picture whole_picture scene_picture""",
    (GMS, NOBODY): """
        settings_part clues screens campaign_archive close_scene extend
        transfer campaign_zip adventure import_into import page_history pictures handout remote
        admin:game
        admin:games_character_history admin:games_character_change admin:games_clue_history
        admin:games_membership_history admin:games_membership_change admin:games_logrecord_history
        admin:games_logrecord_change admin:games_roll_history admin:games_roll_change
        admin:games_scene_history admin:games_scene_change admin:games_entry_history
        admin:games_entry_change admin:games_report_history admin:games_report_change""",
    (GMS, GMS): """
        campaign_settings
        new_investigation new_page new_clue edit_scene edit_page delete_page set_role edit_clue
        delete_clue admin:games_clue_change new_place edit_place delete_place grant hand_over
        rename_thread edit_prep new_handout edit_handout give_handout delete_handout new_map
        edit_map delete_map new_pin edit_pin delete_pin delete_picture chats put_on_table
        undo_import new_clock edit_clock remove_clock""",
    (NOBODY, GMS): """
        change_spot move_draft move_in_story cure answer_advance move_page give_clue
        hide_page_history
        new_invite new_npc new_screen pair_screen evening open_spot answer_inquiry decide_scene
        answer_move remind decide_member revoke_invite decide_character share_clue revoke_screen
        admin:queue admin:nudge greet_chat disconnect_chat clear_table tick_clock""",
    (MEMBERS, MEMBERS): """
        away report_post upload_picture""",
    (MEMBERS, "cogm ann bo watcher"): """
        leave""",
    (PLAYERS, PLAYERS): """
        new_character new_thread new_note edit_note remark""",
    (PLAYERS, "gm cogm ann"): """
        new_scene""",
    (NOBODY, MEMBERS): """
        back save_draft follow follow_campaign react""",
    (PLAYERS, NOBODY): """
        quote""",
    ("ann", "ann"): """
        edit_post withdraw_application ask_for_advance""",
    ("gm cogm ann", NOBODY): """
        post_history""",
    ("gm cogm ann", "gm cogm ann"): """
        hide_post delete_character delete_note named_rolls""",
    (NOBODY, "ann"): """
        post move examine ask_to_move push_off discard_draft""",
    ("gm cogm ann", GMS): """
        edit_character""",
    ("gm cogm rival owner", NOBODY): """
        admin:index admin:jsi18n admin:games_character_changelist admin:games_clue_changelist
        admin:games_membership_changelist admin:games_campaign_changelist
        admin:games_logrecord_changelist admin:games_roll_changelist admin:games_scene_changelist
        admin:games_entry_changelist admin:games_report_changelist""",
    ("owner", NOBODY): """
        admin:auth_user_password_change admin:games_user_changelist admin:games_user_add
        admin:games_user_history admin:site admin:mail admin:telegram admin:backups""",
    (NOBODY, "owner"): """
        admin:send_test admin:reset_link""",
    ("owner", "owner"): """
        admin:games_user_delete admin:games_user_change admin:options""",
    ("gm cogm rival owner", GMS): """
        admin:games_clue_add""",
    ("gm cogm owner", NOBODY): """
        admin:games_campaign_history admin:games_campaign_change""",
}
ACCESS = {route: roles for roles, routes in _TABLE.items() for route in routes.split()}
