_status:
  computation_id: 40fd760c-95bf-44c8-a61d-d5076cdf7769
  computation_status: done
