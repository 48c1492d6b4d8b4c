<scheduler_reply>
<scheduler_version>803</scheduler_version>
<dont_use_dcf/>
<master_url>http://127.0.0.1:8000/trial/</master_url>
<request_delay>7.000000</request_delay>
<message priority="low">Project has no tasks available</message>
<project_name>trial</project_name>
<userid>2</userid>
<user_name>Bob</user_name>
<user_total_credit>0.000000</user_total_credit>
<user_expavg_credit>0.000000</user_expavg_credit>
<user_create_time>1798911354</user_create_time>
<email_hash>f58c8d1b8dd7a16c5bc1ee712d98caad</email_hash>
<cross_project_id>793b9b2b6f1cab3379b854423e608c4b</cross_project_id>
<external_cpid>e6b65116128df41e3d3da343f0214aec</external_cpid>

<host_total_credit>0.000000</host_total_credit>
<host_expavg_credit>0.000000</host_expavg_credit>
<host_venue></host_venue>
<host_create_time>1798911362</host_create_time>
<team_name></team_name>
<result_ack>
    <name>pulsar_485d1ef190bb_0</name>
</result_ack>
<result_ack>
    <name>my_downLoad_x_bin4_8c40f4499ab1_0</name>
</result_ack>
<code_sign_key>
1024
d98b77d140bf772266e94ee76e51fe3aaab24409ad779d709ef56b890ee19a3a
2d2a3ef23486e999231efa9a2a17d11cf7e2f2e1aa0839dba0bfb84317900602
8187906d237f33f5cfbf374cff2cfa2e80277a01e539a8632a2c53d10824c4ad
4685b7d391be6f75d124d8d454772c500e67a16c284ffef56d5295345b3529c5
0000000000000000000000000000000000000000000000000000000000000000
0000000000000000000000000000000000000000000000000000000000000000
0000000000000000000000000000000000000000000000000000000000000000
0000000000000000000000000000000000000000000000000000000000010001
.
</code_sign_key>
<gui_urls>
    <gui_url>
        <name>Message boards</name>
        <description>Correspond with other users on the trial message boards</description>
        <url>http://127.0.0.1:8000/trial/forum_index.php</url>
    </gui_url>
    <gui_url>
        <name>Your account</name>
        <description>View your account information</description>
        <url>http://127.0.0.1:8000/trial/home.php</url>
    </gui_url>
    <gui_url>
        <name>Your tasks</name>
        <description>View the last week or so of computational work</description>
        <url>http://127.0.0.1:8000/trial/results.php?userid=2</url>
    </gui_url>
    
</gui_urls>
<rss_feeds>
    <rss_feed>
        <url>http://127.0.0.1:8000/trial/notices.php?userid=2&auth=2_e4ee3483da59ae63438316a97230c4b3</url>
        <poll_interval>86400</poll_interval>
    </rss_feed>
</rss_feeds>
</scheduler_reply>
