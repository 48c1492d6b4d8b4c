<scheduler_request>
<authenticator>0123456789abcdef0123456789abcdef</authenticator>
<hostid>0</hostid>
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
<d_free>10485760000</d_free>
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
<flops>31296000000</flops>
<coproc>
<type>NVIDIA</type>
<count>1</count>
</coproc>
</app_version>
</app_versions>
<other_results>
</other_results>
</scheduler_request>
