"""Ways to deliver a notice, such as email or Telegram. `base.py` defines their interfaces."""
