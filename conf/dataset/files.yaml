# Your own recordings: a folder with a file a snapshot, or one file.
_target_: incipient.datasets.files.Files
path: null
rate: null # Hz; needed unless the files state it
rpm: null
bearing: null
channel: 1 # a number from 1, or a name
healthy: null # snapshots in the baseline; null takes a fixed first count
onset: null # the first damaged snapshot, if you know it
manifest: null # a table of each file's time and speed; manifest.csv in the folder is found
seconds: null # the length of a snapshot cut from a long recording; null takes 1
unit: null
