# Each entry rests on one doctor's answer, which may be luck. Delete those that you want to keep,
# then convert again with --corrections and this file.
format_version: 1
cases:
  sample-109eabecdbfd1919:
    reason: stored solved it from the opening alone.
    drop: true
