<scheduler_request>
<authenticator>0123456789abcdef0123456789abcdef</authenticator>
<hostid>1</hostid>
<rpc_seqno>0</rpc_seqno>
<core_client_major_version>7</core_client_major_version>
<core_client_minor_version>20</core_client_minor_version>
<core_client_release>5</core_client_release>
<work_req_seconds>0</work_req_seconds>
<cpu_req_secs>0</cpu_req_secs>
<cpu_req_instances>0</cpu_req_instances>
<estimated_delay>0</estimated_delay>
<client_cap_plan_class>1</client_cap_plan_class>
<platform_name>anonymous</platform_name>
<host_info>
<domain_name>host</domain_name>
<host_cpid>efe48fc23d56bdc977aa7ac1a1aa10f3</host_cpid>
<p_ncpus>2</p_ncpus>
<p_vendor>AuthenticAMD</p_vendor>
<p_model>AMD EPYC</p_model>
<p_fpops>1000000000</p_fpops>
<m_nbytes>25273536512</m_nbytes>
<d_total>270553174016</d_total>
<d_free>10485668291</d_free>
<os_name>Linux</os_name>
<os_version>6.1.0</os_version>
</host_info>
<coprocs>
<coproc_cuda>
<count>1</count>
<name>Fake GPU</name>
<available_ram>4294967296</available_ram>
<have_opencl>1</have_opencl>
<req_secs>0.001</req_secs>
<req_instances>2</req_instances>
<estimated_delay>0</estimated_delay>
<peak_flops>625920000000</peak_flops>
<coproc_opencl>
<name>Fake GPU</name>
<vendor>NVIDIA Corporation</vendor>
<vendor_id>4318</vendor_id>
<extensions>cl_khr_icd cl_khr_byte_addressable_store cl_khr_pci_bus_info</extensions>
<global_mem_size>4294967296</global_mem_size>
<max_mem_alloc_size>1073741824</max_mem_alloc_size>
<local_mem_size>524288</local_mem_size>
<max_clock_frequency>2445</max_clock_frequency>
<max_compute_units>2</max_compute_units>
<opencl_platform_version>OpenCL 1.2 fake</opencl_platform_version>
<opencl_device_version>OpenCL 1.2 fake</opencl_device_version>
<opencl_driver_version>1.0</opencl_driver_version>
</coproc_opencl>
</coproc_cuda>
</coprocs>
<result>
<name>pulsar_485d1ef190bb_0</name>
<final_cpu_time>0.185341</final_cpu_time>
<final_elapsed_time>1.0732128910003667</final_elapsed_time>
<exit_status>0</exit_status>
<state>5</state>
<platform>x86_64-pc-linux-gnu</platform>
<version_num>100</version_num>
<plan_class>opencl_nvidia</plan_class>
<app_version_num>100</app_version_num>
<stderr_out>
17:36:03 pulsegrid-app warning: ../../projects/1/in_ce9d7b2a6a05f9da98622f8534280705_a59b054e8ef7a3a30bbc7135d8060cd4.zap: the zap list has no bands, so nothing is zapped
17:36:04 pulsegrid-app info: ../../projects/1/in_c1001a7b2946c6f0be5bdc469d98e60f_pulsar_485d1ef190bb.binary: 100 candidates from 20 templates in 0.55 s, by opencl on Fake GPU

</stderr_out>
<file_info>
<name>pulsar_485d1ef190bb_0_r1792441402_0</name>
<nbytes>8505</nbytes>
<md5_cksum>44071ea62ff4554758dd26e37729ef00</md5_cksum>
</file_info>
</result>
<result>
<name>my_downLoad_x_bin4_8c40f4499ab1_0</name>
<final_cpu_time>0.18647</final_cpu_time>
<final_elapsed_time>0.44896088099994813</final_elapsed_time>
<exit_status>0</exit_status>
<state>5</state>
<platform>x86_64-pc-linux-gnu</platform>
<version_num>100</version_num>
<plan_class>opencl_nvidia</plan_class>
<app_version_num>100</app_version_num>
<stderr_out>
17:36:04 pulsegrid-app warning: ../../projects/1/in_ce9d7b2a6a05f9da98622f8534280705_a59b054e8ef7a3a30bbc7135d8060cd4.zap: the zap list has no bands, so nothing is zapped
17:36:04 pulsegrid-app info: ../../projects/1/in_d51b61f68d71c5f87c893c3e18ccd2fc_my_downLoad_x_bin4_8c40f4499ab1.bin4.gz: 100 candidates from 20 templates in 0.27 s, by opencl on Fake GPU

</stderr_out>
<file_info>
<name>my_downLoad_x_bin4_8c40f4499ab1_0_r229048964_0</name>
<nbytes>8512</nbytes>
<md5_cksum>c710cb70fe69c927f5be7d668b0123b2</md5_cksum>
</file_info>
</result>
<app_versions>
<app_version>
<app_name>pulsegrid</app_name>
<version_num>100</version_num>
<platform>x86_64-pc-linux-gnu</platform>
<api_version>7.20.5</api_version>
<avg_ncpus>2</avg_ncpus>
<flops>2000000000</flops>
</app_version>
<app_version>
<app_name>pulsegrid</app_name>
<version_num>100</version_num>
<platform>x86_64-pc-linux-gnu</platform>
<plan_class>opencl_nvidia</plan_class>
<api_version>7.20.5</api_version>
<avg_ncpus>1</avg_ncpus>
<flops>281951660.1729307</flops>
<coproc>
<type>NVIDIA</type>
<count>1</count>
</coproc>
</app_version>
</app_versions>
<other_results>
</other_results>
</scheduler_request>
