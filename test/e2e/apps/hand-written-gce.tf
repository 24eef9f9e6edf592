# A network in the style of the popular module: subnets by region and name, with settings that differ from our defaults.
locals {
  subnets = {
    "us-east4/shop-nodes" = { range = "10.10.0.0/20", google = true, secondary = { shop-pods = "10.20.0.0/16", shop-svc = "10.30.0.0/20" } }
    "us-east4/shop-data"  = { range = "10.10.16.0/24", google = false, secondary = {} }
    "us-west1/shop-far"   = { range = "10.10.32.0/24", google = false, secondary = {} }
  }
}

resource "google_compute_network" "network" {
  project                 = "demo-project"
  name                    = "shop"
  description             = "Made by hand"
  auto_create_subnetworks = false
  mtu                     = 1500
  routing_mode            = "GLOBAL"

  # We never write this, and a change of it replaces the network.
  params {
    resource_manager_tags = { "tagKeys/1" = "tagValues/1" }
  }
}

resource "google_compute_subnetwork" "subnetwork" {
  for_each                 = local.subnets
  project                  = "demo-project"
  region                   = split("/", each.key)[0]
  name                     = split("/", each.key)[1]
  network                  = google_compute_network.network.name
  ip_cidr_range            = each.value.range
  private_ip_google_access = each.value.google

  dynamic "secondary_ip_range" {
    for_each = each.value.secondary
    content {
      range_name    = secondary_ip_range.key
      ip_cidr_range = secondary_ip_range.value
    }
  }
  dynamic "log_config" {
    for_each = each.value.google ? [1] : []
    content {
      flow_sampling        = 0.3
      aggregation_interval = "INTERVAL_10_MIN"
    }
  }
}

resource "google_compute_router" "router" {
  project = "demo-project"
  region  = "us-east4"
  name    = "shop-router"
  network = google_compute_network.network.name
}

resource "google_compute_router_nat" "nat" {
  project                            = "demo-project"
  region                             = "us-east4"
  name                               = "shop-nat"
  router                             = google_compute_router.router.name
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
  min_ports_per_vm                   = 256
}
